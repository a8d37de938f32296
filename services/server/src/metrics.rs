//! Prometheus metrics.

use std::time::Duration;

use giftgenius_index::Snapshot;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type Label = (&'static str, &'static str);

pub(crate) struct Metrics {
    calls: Family<[Label; 2], Counter>,
    seconds: Family<[Label; 1], Histogram>,
    pub(crate) empty_answers: Counter,
    pub(crate) unmet_segments: Family<[(&'static str, String); 1], Counter>,
    pub(crate) updates: Counter,
    pub(crate) webhooks: Family<[Label; 2], Counter>,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self {
            calls: Family::default(),
            seconds: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.000_125, 2.0, 15))),
            empty_answers: Counter::default(),
            unmet_segments: Family::default(),
            updates: Counter::default(),
            webhooks: Family::default(),
        }
    }

    pub(crate) fn count_call(&self, method: &'static str, outcome: &'static str, elapsed: Duration) {
        self.calls.get_or_create(&[("method", method), ("outcome", outcome)]).inc();
        self.seconds.get_or_create(&[("method", method)]).observe(elapsed.as_secs_f64());
    }

    pub(crate) fn render(
        &self,
        snapshot: &Snapshot,
        in_flight: usize,
        lost_events: u64,
        lag: Option<Duration>,
        faults: &[(&'static str, bool)],
    ) -> String {
        let mut registry = Registry::with_prefix("giftgenius");
        registry.register("calls", "Calls, by method and by OK or the error's code", self.calls.clone());
        registry.register("call_seconds", "Time from a call's arrival to its answer", self.seconds.clone());
        registry.register("empty_answers", "Lists with no gift", self.empty_answers.clone());
        registry.register("unmet_segments", "Requests for a segment that found nothing", self.unmet_segments.clone());
        registry.register("live_updates", "Changes written to the journal", self.updates.clone());
        registry.register("platform_webhooks", "Webhooks of the shop's platform, by outcome", self.webhooks.clone());
        registry.register(
            "lost_events",
            "Answers, clicks and orders that were not recorded",
            ConstCounter::new(lost_events),
        );
        let (manifest, now) = (snapshot.manifest(), jiff::Timestamp::now());
        let has_feed = manifest.recipe.as_of > jiff::Timestamp::UNIX_EPOCH;
        let age = now.duration_since(if has_feed { manifest.recipe.as_of } else { manifest.published }).as_secs();
        let gauges = [
            ("calls_in_flight", "Calls that have no answer yet", in_flight as i64),
            ("products", "Products served, sold-out ones included", snapshot.product_count() as i64),
            ("generation", "The generation that is served", snapshot.generation() as i64),
            ("catalog_age_seconds", "Time since the moment that the served feed describes", age),
        ];
        for (name, help, value) in gauges {
            registry.register(name, help, ConstGauge::new(value));
        }
        let failing = Family::<[Label; 1], Gauge>::default();
        for (part, is_failing) in faults {
            failing.get_or_create(&[("part", part)]).set((*is_failing).into());
        }
        registry.register("failing", "1 while the server cannot do this part of its job", failing);
        if let Some(lag) = lag {
            let help = "Time since this server was last known to have all that the bucket holds";
            registry.register("replica_lag_seconds", help, ConstGauge::new(lag.as_secs_f64()));
        }
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
        text
    }
}
