//! `POST /v1/TOOL`

use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use giftgenius_proto::{ErrorCode, Failure};
use giftgenius_tools::{Audience, Caller, Reply, Tools, address_of, failure_json};
use http::header::RETRY_AFTER;
use http::request::Parts;
use http::{HeaderName, HeaderValue, StatusCode};
use serde_json::{Map, Value};

use crate::openapi;

pub(crate) const ANSWER_ID: HeaderName = HeaderName::from_static("giftgenius-answer-id");
/// Several times the largest call that the tools' limits allow.
const MAX_BODY_BYTES: usize = 2 << 20;

fn status_of(code: ErrorCode) -> StatusCode {
    match code {
        ErrorCode::Validation | ErrorCode::CurrencyUnsupported => StatusCode::BAD_REQUEST,
        ErrorCode::GiftNotFound | ErrorCode::OrderNotFound | ErrorCode::NotConfigured => StatusCode::NOT_FOUND,
        ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        ErrorCode::ServiceUnavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::CONFLICT,
    }
}

fn refuse(status: StatusCode, failure: &Failure) -> Response {
    let mut response = (status, Json(failure_json(failure))).into_response();
    if failure.code.is_retryable() {
        response.headers_mut().insert(RETRY_AFTER, HeaderValue::from_static("5"));
    }
    response
}

/// Asking for JSON's content type also keeps other sites' forms from placing orders.
fn unreadable(rejection: &JsonRejection) -> Response {
    let (status, message) = match rejection.status() {
        status @ StatusCode::UNSUPPORTED_MEDIA_TYPE => (status, "send Content-Type: application/json".to_owned()),
        status @ StatusCode::PAYLOAD_TOO_LARGE => (status, format!("the body is over {MAX_BODY_BYTES} bytes")),
        _ => {
            let cause: String = rejection.body_text().chars().take(200).collect();
            (StatusCode::BAD_REQUEST, format!("send the arguments as one JSON object. {cause}"))
        }
    };
    refuse(status, &Failure::new(ErrorCode::Validation, message))
}

async fn call(
    State(tools): State<Tools>,
    request: Parts,
    body: Result<Json<Map<String, Value>>, JsonRejection>,
) -> Response {
    let Json(arguments) = match body {
        Ok(arguments) => arguments,
        Err(rejection) => return unreadable(&rejection),
    };
    let name = request.uri.path().trim_start_matches("/v1/").trim_end_matches('/');
    let caller = Caller { audience: Audience::Program, locale: None, shopper: None, address: address_of(&request) };
    let outcome = tools.call(name, arguments, caller).await.unwrap_or_else(|| {
        let name: String = name.chars().take(80).collect();
        Err(Failure::new(
            ErrorCode::NotConfigured,
            format!("this shop has no tool {name:?}; /v1/openapi.json names them"),
        ))
    });
    match outcome {
        Ok(Reply { body, answer_id }) => (answer_id.map(|id| [(ANSWER_ID, id)]), Json(body)).into_response(),
        Err(failure) => refuse(status_of(failure.code), &failure),
    }
}

pub(crate) fn router(tools: Tools) -> Router {
    let document = async |State(tools): State<Tools>| Json(openapi::document(&*tools.shop().await));
    let not_posted =
        async || refuse(StatusCode::METHOD_NOT_ALLOWED, &Failure::new(ErrorCode::Validation, "call a tool with POST"));
    Router::new()
        .route("/v1/openapi.json", get(document))
        .route("/v1/{*tool}", post(call).fallback(not_posted))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(tools)
}
