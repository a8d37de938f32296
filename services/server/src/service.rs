//! One shop, served: its state, its routes and its health.

use std::sync::Arc;

use giftgenius_events::Recorder;
use giftgenius_index::{Faults, LiveIndex};
use giftgenius_orders::OrderBook;
use giftgenius_proto::v1::catalog_service_server::CatalogServiceServer;
use giftgenius_proto::v1::correction_service_server::CorrectionServiceServer;
use giftgenius_proto::v1::order_service_server::OrderServiceServer;
use giftgenius_proto::v1::recommender_service_server::RecommenderServiceServer;
use giftgenius_proto::{Connection, FILE_DESCRIPTOR_SET, MAX_REQUEST_BYTES};
use giftgenius_recommender::{Recommender, Settings};
use tonic::server::NamedService;
use tonic::service::Routes;
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;

use crate::gate::Gate;
use crate::metrics::Metrics;
use crate::{Access, load};

/// Several times the largest request that the limits on shoppers' calls allow. Decoding may take twelve times as much.
const SHOPPERS_BYTES: usize = 2 << 20;

/// One shop, served.
pub struct Service {
    pub index: Arc<LiveIndex>,
    pub settings: Settings,
    pub orders: Option<Arc<OrderBook>>,
    pub recorder: Option<Arc<Recorder>>,
    pub(crate) metrics: Metrics,
    health: HealthReporter,
    pub(crate) load: load::Load,
}

impl Service {
    /// Past `max_in_flight` calls at once, further ones are refused with a retryable error.
    pub fn new(
        index: Arc<LiveIndex>,
        settings: Settings,
        orders: Option<Arc<OrderBook>>,
        recorder: Option<Arc<Recorder>>,
        max_in_flight: usize,
    ) -> Arc<Self> {
        let (metrics, health, load) = (Metrics::new(), HealthReporter::new(), load::Load::new(max_in_flight));
        Arc::new(Self { index, settings, orders, recorder, metrics, health, load })
    }

    pub fn with_recommender<T>(&self, work: impl FnOnce(Recommender) -> T) -> T {
        work(Recommender { snapshot: &self.index.snapshot(), settings: &self.settings })
    }

    fn shoppers_routes(self: &Arc<Self>) -> Routes {
        let recommender = RecommenderServiceServer::from_arc(self.clone()).max_decoding_message_size(SHOPPERS_BYTES);
        Routes::new(recommender)
            .add_service(OrderServiceServer::from_arc(self.clone()).max_decoding_message_size(SHOPPERS_BYTES))
    }

    fn admins_routes(self: &Arc<Self>) -> Routes {
        self.shoppers_routes()
            .add_service(CatalogServiceServer::from_arc(self.clone()).max_decoding_message_size(MAX_REQUEST_BYTES))
            .add_service(CorrectionServiceServer::from_arc(self.clone()).max_decoding_message_size(MAX_REQUEST_BYTES))
    }

    /// Every service, with health and reflection, for a gRPC server.
    pub fn routes(self: &Arc<Self>, access: Access) -> Gate {
        let reflection = || {
            let builder = tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(FILE_DESCRIPTOR_SET);
            let builder = builder.register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET);
            builder.register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
        };
        let health = tonic_health::server::HealthService::from_health_reporter(self.health.clone());
        let built = "the descriptors are compiled in";
        let routes = self
            .admins_routes()
            .add_service(tonic_health::pb::health_server::HealthServer::new(health))
            .add_service(reflection().build_v1().expect(built))
            .add_service(reflection().build_v1alpha().expect(built));
        Gate::new(self.clone(), routes, access)
    }

    /// A connection for an adapter or client in this process. No token can make it reach an admin call.
    pub fn shoppers_connection(self: &Arc<Self>) -> Connection {
        Connection::new(Gate::new(self.clone(), self.shoppers_routes(), Access::default()))
    }

    /// A connection in this process that makes admin calls with no token.
    pub fn admins_connection(self: &Arc<Self>) -> Connection {
        Connection::new(Gate::new(self.clone(), self.admins_routes(), Access::open_to_admins()))
    }

    /// What the health service reports.
    pub async fn set_serving(&self, is_serving: bool) {
        let status = if is_serving { ServingStatus::Serving } else { ServingStatus::NotServing };
        let names = [
            RecommenderServiceServer::<Self>::NAME,
            CatalogServiceServer::<Self>::NAME,
            CorrectionServiceServer::<Self>::NAME,
            OrderServiceServer::<Self>::NAME,
        ];
        for name in names.into_iter().chain([""]) {
            self.health.set_service_status(name, status).await;
        }
    }

    /// The parts of its job, and whether it is failing at each. Only with `updates` are its answers wrong.
    pub fn faults(&self) -> [(&'static str, bool); 6] {
        let Faults { updates, journal, generation, lessons } = self.index.faults();
        let orders = self.orders.as_ref().is_some_and(|orders| orders.is_failing());
        let events = self.recorder.as_ref().is_some_and(|recorder| recorder.is_failing());
        [
            ("updates", updates),
            ("journal", journal),
            ("generation", generation),
            ("orders", orders),
            ("events", events),
            ("lessons", lessons),
        ]
    }

    pub fn count_webhook(&self, platform: &'static str, outcome: &'static str) {
        self.metrics.webhooks.get_or_create(&[("platform", platform), ("outcome", outcome)]).inc();
    }

    /// Leaves the databases whole.
    pub async fn close(&self) {
        if let Some(orders) = &self.orders {
            orders.close().await;
        }
        if let Some(recorder) = &self.recorder {
            recorder.close().await;
        }
    }

    /// The metrics, in the OpenMetrics text format. `lag` is how far a copy may be behind its storage.
    pub fn metrics(&self, lag: Option<std::time::Duration>) -> String {
        let lost_events = self.recorder.as_ref().map_or(0, |recorder| recorder.lost());
        self.metrics.render(&self.index.snapshot(), self.load.in_flight(), lost_events, lag, &self.faults())
    }
}
