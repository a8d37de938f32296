//! One request for a page, and the ways in which it ends.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::response::{IntoResponse, Redirect, Response};
use giftgenius_events::DatabaseError;
use giftgenius_index::IndexError;
use giftgenius_proto::{ErrorCode, Failure};
use giftgenius_recommender::{RecommendError, unreadable};
use giftgenius_server::failure_of;
use http::{Method, StatusCode};
use maud::html;

use crate::console::Console;
use crate::fields::Fields;
use crate::layout;

pub(crate) type Result<T = Response> = std::result::Result<T, Problem>;

pub(crate) struct Visit {
    pub(crate) console: Arc<Console>,
    pub(crate) path: String,
    /// The form's, or else the query's.
    pub(crate) fields: Fields,
}

impl FromRequest<Arc<Console>> for Visit {
    type Rejection = Problem;

    async fn from_request(request: Request, console: &Arc<Console>) -> Result<Self> {
        let path = request.uri().path().to_owned();
        let fields = match *request.method() {
            Method::POST => {
                let body = Bytes::from_request(request, console).await;
                Fields::of(&body.map_err(|refusal| {
                    Problem::new(refusal.status(), "the form is too large, or did not arrive whole")
                })?)
            }
            _ => Fields::of(request.uri().query().unwrap_or_default().as_bytes()),
        };
        Ok(Self { console: console.clone(), path, fields })
    }
}

impl Visit {
    /// Its fields, without those that only tell what has just been done.
    pub(crate) fn lasting(&self) -> Fields {
        self.fields.clone().without(&["edit", "done"])
    }

    /// A link to this page, for a form to come back to.
    pub(crate) fn here(&self) -> String {
        self.lasting().link(&self.path)
    }

    /// The path and the query of the page that `back` names. It is never another site's.
    pub(crate) fn origin(&self) -> (&str, Fields) {
        let back = self.fields.text("back");
        let (path, query) = back.split_once('?').unwrap_or((back, ""));
        let is_page = path.strip_prefix('/').is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_lowercase()));
        if is_page { (path, Fields::of(query.as_bytes())) } else { ("/", Fields::default()) }
    }

    /// Returns to the page of the form, which will tell of the edit or of what else was done.
    pub(crate) fn back(&self, name: &str, value: impl ToString) -> Response {
        let (path, fields) = self.origin();
        Redirect::to(&fields.with(name, value).link(path)).into_response()
    }
}

pub(crate) struct Problem {
    status: StatusCode,
    message: String,
}

impl Problem {
    pub(crate) fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub(crate) fn message(&self) -> String {
        layout::sentence(&self.message)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let title = match self.status {
            StatusCode::CONFLICT => "Someone else got there first",
            StatusCode::NOT_FOUND => "Not found",
            _ => "That did not work",
        };
        let body = html! {
            p.notice.bad role="alert" { (self.message()) }
            p { "Go back to the page that you came from" @if self.status == StatusCode::CONFLICT { " and reload it" } ", or to the " a href="/" { "overview" } "." }
        };
        (self.status, layout::bare(title, &body)).into_response()
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        let status = match failure.code {
            ErrorCode::EditConflict | ErrorCode::OrderClosed => StatusCode::CONFLICT,
            ErrorCode::GiftNotFound | ErrorCode::OrderNotFound => StatusCode::NOT_FOUND,
            ErrorCode::ServiceUnavailable => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        };
        Self::new(status, failure.message)
    }
}

impl From<tonic::Status> for Problem {
    fn from(status: tonic::Status) -> Self {
        Failure::of_status(&status)
            .map_or_else(|| Self::new(StatusCode::SERVICE_UNAVAILABLE, status.message()), Self::from)
    }
}

impl From<RecommendError> for Problem {
    fn from(error: RecommendError) -> Self {
        failure_of(error).into()
    }
}

impl From<IndexError> for Problem {
    fn from(error: IndexError) -> Self {
        unreadable(error).into()
    }
}

impl From<DatabaseError> for Problem {
    fn from(error: DatabaseError) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, format!("the figures cannot be read: {error}"))
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, format!("the server cannot store the file: {error}"))
    }
}

pub(crate) async fn not_found() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "the console has no such page")
}
