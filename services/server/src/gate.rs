//! What every call passes through: access, load shedding, metrics and its log line.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, Poll};
use std::time::Instant;

use giftgenius_proto::{Failure, REQUEST_ID_KEY};
use http::{HeaderValue, Request, Response};
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;

use crate::{Access, Scope, Service};

const METHODS: [(&str, Scope); 24] = [
    ("RecommendGifts", Scope::Read),
    ("SimilarGifts", Scope::Read),
    ("ProfileToSegments", Scope::Read),
    ("GetGift", Scope::Read),
    ("BatchGetGifts", Scope::Read),
    ("ListSegments", Scope::Read),
    ("ListChoices", Scope::Read),
    ("EstimateDelivery", Scope::Read),
    ("GetShop", Scope::Read),
    ("RecordClick", Scope::Read),
    ("CreateGiftOrder", Scope::Order),
    ("GetOrder", Scope::Admin),
    ("ListOrders", Scope::Admin),
    ("UpdateOrderStatus", Scope::Admin),
    ("UpsertGifts", Scope::Admin),
    ("DeleteGifts", Scope::Admin),
    ("UpdateInventory", Scope::Admin),
    ("ListFailedWebhooks", Scope::Admin),
    ("ResendWebhook", Scope::Admin),
    ("GetCorrections", Scope::Admin),
    ("CorrectGifts", Scope::Admin),
    ("SetCampaign", Scope::Admin),
    ("ListEdits", Scope::Admin),
    ("UndoEdit", Scope::Admin),
];

/// Logs and counts a call when it ends, also if its caller gives up or its deadline passes first.
struct Record {
    service: Arc<Service>,
    method: &'static str,
    request_id: HeaderValue,
    started: Instant,
    outcome: &'static str,
}

impl Record {
    fn end(&mut self, response: &mut Response<Body>) {
        // A unary call that fails has its status in the headers.
        let code = |status: Status| Failure::of_status(&status).map_or("OTHER", |failure| failure.code.as_str());
        self.outcome = Status::from_header_map(response.headers()).map_or("OK", code);
        response.headers_mut().insert(REQUEST_ID_KEY, self.request_id.clone());
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        let (method, outcome, elapsed) = (self.method, self.outcome, self.started.elapsed());
        self.service.metrics.count_call(method, outcome, elapsed);
        let request_id = self.request_id.to_str().unwrap_or_default();
        tracing::info!(target: "giftgenius::call", request_id, method, outcome, micros = elapsed.as_micros() as u64);
    }
}

/// The guarded routes, as a tower service.
#[derive(Clone)]
pub struct Gate {
    service: Arc<Service>,
    routes: Routes,
    access: Arc<Access>,
    /// Starts at random, so that the ids of several servers differ.
    next_request_id: Arc<AtomicU64>,
}

impl Gate {
    pub(crate) fn new(service: Arc<Service>, routes: Routes, access: Access) -> Self {
        let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        Self { service, routes: routes.prepare(), access: Arc::new(access), next_request_id: Arc::new(random.into()) }
    }

    /// The caller's own id, if it is plain enough for a log.
    fn request_id(&self, request: &Request<Body>) -> HeaderValue {
        let is_plain = |id: &&HeaderValue| {
            id.len() <= 64 && id.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
        };
        let own = || self.next_request_id.fetch_add(1, Ordering::Relaxed).into();
        request.headers().get(REQUEST_ID_KEY).filter(is_plain).cloned().unwrap_or_else(own)
    }
}

impl tower::Service<Request<Body>> for Gate {
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = Pin<Box<dyn Future<Output = Result<Response<Body>, Infallible>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let path = request.uri().path();
        if path.starts_with("/grpc.health.") || path.starts_with("/grpc.reflection.") {
            return Box::pin(self.routes.call(request));
        }
        let name = path.rsplit('/').next().unwrap_or_default();
        let known = METHODS.into_iter().find(|(known, _)| *known == name);
        let (service, access, mut routes) = (self.service.clone(), self.access.clone(), self.routes.clone());
        let mut record = Record {
            service: service.clone(),
            method: known.map_or("unknown", |(method, _)| method),
            request_id: self.request_id(&request),
            started: Instant::now(),
            outcome: "ABANDONED",
        };
        let answer = async move {
            let (_, scope) =
                known.ok_or_else(|| Status::unimplemented("there is no such method; reflection lists them"))?;
            let (mut parts, body) = request.into_parts();
            parts.extensions.insert(access.admit(&parts.headers, scope)?);
            // A call takes a place only once it has arrived whole, so that slow senders cannot take them all.
            let (body, _room) = service.load.receive(body).await?;
            let _place = service.load.take_place()?;
            let Ok(response) = routes.call(Request::from_parts(parts, body)).await;
            Ok::<_, Status>(response)
        };
        Box::pin(async move {
            let mut response = answer.await.unwrap_or_else(Status::into_http);
            record.end(&mut response);
            Ok(response)
        })
    }
}
