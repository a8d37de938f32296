//! What every call passes through: access, load shedding, metrics and its log line.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::task::{Context, Poll};
use std::time::Instant;

use giftgenius_proto::{ErrorCode, Failure, REQUEST_ID_KEY};
use http::{HeaderValue, Request, Response};
use tokio::sync::Semaphore;
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;

use super::{Access, Scope, Service};

const METHODS: [(&str, Scope); 15] = [
    ("RecommendGifts", Scope::Read),
    ("SimilarGifts", Scope::Read),
    ("ProfileToSegments", Scope::Read),
    ("GetGift", Scope::Read),
    ("BatchGetGifts", Scope::Read),
    ("ListSegments", Scope::Read),
    ("EstimateDelivery", Scope::Read),
    ("GetShop", Scope::Read),
    ("CreateGiftOrder", Scope::Order),
    ("GetOrder", Scope::Admin),
    ("ListOrders", Scope::Admin),
    ("UpdateOrderStatus", Scope::Admin),
    ("UpsertGifts", Scope::Admin),
    ("DeleteGifts", Scope::Admin),
    ("UpdateInventory", Scope::Admin),
];

/// Counts the calls that have arrived and have no answer yet, those that wait for a thread included.
pub(super) struct Load {
    in_flight: AtomicUsize,
    most: usize,
    /// One for each core.
    turns: Semaphore,
    /// Starts at random, so that the ids of several servers differ.
    next_request_id: AtomicU64,
}

impl Load {
    pub(super) fn new(most: usize) -> Self {
        let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        let turns = Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from));
        Self { in_flight: AtomicUsize::new(0), most, turns, next_request_id: AtomicU64::new(random) }
    }

    /// Runs work that holds its thread. Calls wait here, and the sockets are read before each, so that a backlog is
    /// counted and refused instead of growing unseen in the runtime's queues.
    pub(super) async fn in_turn<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.turns.acquire().await;
        // While a turn is free so is a thread, which reads them.
        if self.turns.available_permits() == 0 {
            tokio::task::yield_now().await;
        }
        work()
    }

    pub(super) fn in_flight(&self) -> usize {
        self.in_flight.load(Ordering::Relaxed)
    }
}

/// One place among the calls in flight. A caller that gives up frees it too.
struct Place(Arc<Service>);

impl Place {
    fn take(service: &Arc<Service>) -> Result<Self, Failure> {
        let is_free = service.load.in_flight.fetch_add(1, Ordering::Relaxed) < service.load.most;
        let place = Self(service.clone());
        if is_free {
            Ok(place)
        } else {
            Err(Failure::new(ErrorCode::ServiceUnavailable, "the service is busy; try again shortly"))
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.0.load.in_flight.fetch_sub(1, Ordering::Relaxed);
    }
}

/// The guarded routes, as a tower service.
#[derive(Clone)]
pub struct Gate {
    service: Arc<Service>,
    routes: Routes,
    access: Arc<Access>,
}

impl Gate {
    pub(super) fn new(service: Arc<Service>, routes: Routes, access: Access) -> Self {
        Self { service, routes: routes.prepare(), access: Arc::new(access) }
    }

    /// The caller's own id, if it is plain enough for a log.
    fn request_id(&self, request: &Request<Body>) -> HeaderValue {
        let is_plain = |id: &&HeaderValue| {
            id.len() <= 64 && id.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
        };
        let own = || self.service.load.next_request_id.fetch_add(1, Ordering::Relaxed).into();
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

    fn call(&mut self, mut request: Request<Body>) -> Self::Future {
        let path = request.uri().path();
        if path.starts_with("/grpc.health.") || path.starts_with("/grpc.reflection.") {
            return Box::pin(self.routes.call(request));
        }
        // A method that is missing from the list is closed to all but admins.
        let name = path.rsplit('/').next().unwrap_or_default();
        let (method, scope) =
            METHODS.into_iter().find(|(known, _)| *known == name).unwrap_or(("unknown", Scope::Admin));
        let (started, request_id, service) = (Instant::now(), self.request_id(&request), self.service.clone());
        let admitted = self.access.admit(request.headers(), scope).and_then(|caller| {
            let place = Place::take(&service)?;
            request.extensions_mut().insert(caller);
            Ok((place, self.routes.call(request)))
        });
        Box::pin(async move {
            let mut response = match admitted {
                Ok((_place, answer)) => answer.await?,
                Err(failure) => Status::from(failure).into_http(),
            };
            // A unary call that fails has its status in the headers.
            let status = Status::from_header_map(response.headers());
            let outcome = status
                .map_or("OK", |status| Failure::of_status(&status).map_or("OTHER", |failure| failure.code.as_str()));
            let elapsed = started.elapsed();
            service.metrics.count_call(method, outcome, elapsed);
            let id = request_id.to_str().unwrap_or_default();
            tracing::info!(target: "giftgenius::call", request_id = id, method, outcome, micros = elapsed.as_micros() as u64);
            response.headers_mut().insert(REQUEST_ID_KEY, request_id);
            Ok(response)
        })
    }
}
