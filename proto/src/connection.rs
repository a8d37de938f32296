//! One client type for a service across the network and for one in this process.

use std::task::{Context, Poll};

use http::{HeaderValue, Request, Response};
use tonic::Status;
use tonic::body::Body;
use tonic::codegen::StdError;
use tower::util::BoxCloneSyncService;
use tower::{Service, ServiceExt};

use crate::v1::catalog_service_client::CatalogServiceClient;
use crate::v1::correction_service_client::CorrectionServiceClient;
use crate::v1::order_service_client::OrderServiceClient;
use crate::v1::recommender_service_client::RecommenderServiceClient;

type Transport = BoxCloneSyncService<Request<Body>, Response<Body>, Status>;

/// A product with thousands of variants passes tonic's default of 4 MiB.
const MAX_RESPONSE_BYTES: usize = 256 << 20;

/// A way to reach the service. Clones share it.
#[derive(Clone)]
pub struct Connection {
    transport: Transport,
    authorization: Option<HeaderValue>,
}

impl Connection {
    /// Wraps a tonic channel, or the service's own routes.
    pub fn new<S>(transport: S) -> Self
    where
        S: Service<Request<Body>, Response = Response<Body>> + Clone + Send + Sync + 'static,
        S::Error: Into<StdError>,
        S::Future: Send,
    {
        let transport = transport.map_err(|error: S::Error| Status::from_error(error.into()));
        Self { transport: Transport::new(transport), authorization: None }
    }

    /// Sends a bearer token with every call. `None` if it cannot stand in a header.
    pub fn with_token(self, token: &str) -> Option<Self> {
        let mut authorization = HeaderValue::try_from(format!("Bearer {token}")).ok()?;
        authorization.set_sensitive(true);
        Some(Self { authorization: Some(authorization), ..self })
    }

    pub fn recommender(&self) -> RecommenderServiceClient<Self> {
        RecommenderServiceClient::new(self.clone()).max_decoding_message_size(MAX_RESPONSE_BYTES)
    }

    pub fn catalog(&self) -> CatalogServiceClient<Self> {
        CatalogServiceClient::new(self.clone())
    }

    pub fn corrections(&self) -> CorrectionServiceClient<Self> {
        CorrectionServiceClient::new(self.clone()).max_decoding_message_size(MAX_RESPONSE_BYTES)
    }

    pub fn orders(&self) -> OrderServiceClient<Self> {
        OrderServiceClient::new(self.clone()).max_decoding_message_size(MAX_RESPONSE_BYTES)
    }
}

impl Service<Request<Body>> for Connection {
    type Response = Response<Body>;
    type Error = Status;
    type Future = <Transport as Service<Request<Body>>>::Future;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Status>> {
        self.transport.poll_ready(context)
    }

    fn call(&mut self, mut request: Request<Body>) -> Self::Future {
        if let Some(authorization) = &self.authorization {
            request.headers_mut().insert(http::header::AUTHORIZATION, authorization.clone());
        }
        self.transport.call(request)
    }
}
