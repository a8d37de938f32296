//! The adapter's state, and how it calls the service.

use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use giftgenius_proto::{Connection, ErrorCode, Failure, REQUEST_ID_KEY, v1};
use tonic::{Request, Response, Status};

use crate::limiter::Limiter;

const DEADLINE: Duration = Duration::from_secs(5);
const SHOP_FRESH_FOR: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct AdapterSettings {
    /// The names, beside loopback's, under which the HTTP endpoint is reached.
    pub allowed_hosts: Vec<String>,
    /// The origins, beside the endpoint's own and ChatGPT's, whose pages may call it.
    pub allowed_origins: Vec<String>,
    /// The origin that the host gives the widget.
    pub widget_domain: Option<String>,
    pub calls_per_second: NonZeroU32,
    pub shopper_calls_per_minute: NonZeroU32,
}

pub(crate) struct State {
    pub(crate) connection: Connection,
    pub(crate) settings: AdapterSettings,
    pub(crate) limiter: Limiter,
    shop: Mutex<Option<(Instant, Arc<v1::GetShopResponse>)>>,
}

/// An MCP server in front of the gRPC service. Clones share their state.
#[derive(Clone)]
pub struct Adapter(pub(crate) Arc<State>);

/// Makes one call within the deadline. A fault that is not the caller's reaches them only as "unavailable".
pub(crate) async fn relay<In, Out, Answer: Future<Output = Result<Response<Out>, Status>>>(
    message: In,
    request_id: &str,
    call: impl FnOnce(Request<In>) -> Answer,
) -> Result<Out, Failure> {
    let mut request = Request::new(message);
    request.set_timeout(DEADLINE);
    if let Ok(id) = request_id.parse() {
        request.metadata_mut().insert(REQUEST_ID_KEY, id);
    }
    let status = match tokio::time::timeout(DEADLINE, call(request)).await {
        Ok(Ok(response)) => return Ok(response.into_inner()),
        Ok(Err(status)) => status,
        Err(_) => Status::deadline_exceeded("no answer in time"),
    };
    let is_callers =
        |failure: &Failure| !matches!(failure.code, ErrorCode::Unauthenticated | ErrorCode::PermissionDenied);
    Err(Failure::of_status(&status).filter(is_callers).unwrap_or_else(|| {
        tracing::error!(request_id, code = ?status.code(), cause = status.message(), "the gRPC service did not answer");
        Failure::new(ErrorCode::ServiceUnavailable, "the gift service cannot be reached just now; try again shortly")
    }))
}

pub(crate) fn new_request_id() -> String {
    format!("{:016x}", rand::random::<u64>())
}

impl Adapter {
    pub fn new(connection: Connection, settings: AdapterSettings) -> Self {
        let limiter = Limiter::new(settings.calls_per_second, settings.shopper_calls_per_minute);
        Self(Arc::new(State { connection, settings, limiter, shop: Mutex::default() }))
    }

    /// Asks the service afresh, which also shows whether it can answer.
    pub(crate) async fn fetch_shop(&self) -> Result<Arc<v1::GetShopResponse>, Failure> {
        let mut client = self.0.connection.recommender();
        let shop = Arc::new(relay(v1::GetShopRequest {}, &new_request_id(), |request| client.get_shop(request)).await?);
        *self.0.shop.lock().unwrap_or_else(PoisonError::into_inner) = Some((Instant::now(), shop.clone()));
        Ok(shop)
    }

    /// The shop as it was last known, if the service is down.
    pub(crate) async fn shop(&self) -> Arc<v1::GetShopResponse> {
        let known = self.0.shop.lock().unwrap_or_else(PoisonError::into_inner).clone();
        match known {
            Some((fetched, shop)) if fetched.elapsed() < SHOP_FRESH_FOR => shop,
            known => self.fetch_shop().await.unwrap_or_else(|_| known.map(|(_, shop)| shop).unwrap_or_default()),
        }
    }
}
