//! Prometheus metrics. Requests are labelled by route pattern, so no client can add a series.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::{Atomic, ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Registry, Unit};

use crate::limits::Resource;
use crate::service::Service;

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Labels {
    method: &'static str,
    route: String,
    status: u16,
}

type KindLabel = [(&'static str, &'static str); 1];

pub(crate) struct Metrics {
    requests: Family<Labels, Counter>,
    durations: Family<Labels, Histogram>,
    pub(crate) backups: Counter,
    pub(crate) backup_failures: Counter,
}

impl Metrics {
    pub(super) fn new() -> Self {
        Self {
            requests: Family::default(),
            backups: Counter::default(),
            backup_failures: Counter::default(),
            durations: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.000_25, 4.0, 9))),
        }
    }

    pub(super) fn count_request(&self, method: &'static str, route: &str, status: u16, took: Duration) {
        let labels = Labels { method, route: route.into(), status };
        self.requests.get_or_create(&labels).inc();
        self.durations.get_or_create(&labels).observe(took.as_secs_f64());
    }

    /// Every metric, in the OpenMetrics text format.
    pub(super) fn scrape(&self, service: &Service) -> String {
        let (mut registry, games) = (Registry::with_prefix("turnkeep"), service.commands.counters.by_kind());
        registry.register("http_requests", "Requests answered", self.requests.clone());
        registry.register_with_unit(
            "http_request_duration",
            "Time to an answer's headers",
            Unit::Seconds,
            self.durations.clone(),
        );
        let (entries, finished): (u64, u64) = (
            games.values().map(|kind| kind.entries_stored).sum(),
            games.values().map(|kind| kind.games_finished).sum(),
        );
        registry.register("history_entries", "Moves and other entries stored", ConstCounter::new(entries));
        registry.register("games_finished", "Games finished", ConstCounter::new(finished));
        registry.register("backups", "Scheduled backups written", self.backups.clone());
        registry.register("backup_failures", "Scheduled backups that failed", self.backup_failures.clone());
        let (notices, attempts) = (&service.notices, Family::<_, Counter>::default());
        let webhooks = notices.webhooks.as_ref().map(|webhooks| ("webhook", webhooks.counts()));
        for (channel, counts) in webhooks.into_iter().chain([("push", notices.pushes.counts())]) {
            for (result, count) in ["done", "failed"].into_iter().zip(counts) {
                attempts.get_or_create(&[("channel", channel), ("result", result)]).inc_by(count);
            }
        }
        registry.register("notice_attempts", "Attempts to deliver a notice", attempts);
        let scripts = service.kinds.script_usage();
        registry.register("kind_entries", "Entries stored, by kind", by_kind(&games, |kind| kind.entries_stored));
        registry.register("kind_finishes", "Games finished, by kind", by_kind(&games, |kind| kind.games_finished));
        registry.register("script_faults", "Calls to a script that failed", by_kind(&scripts, |usage| usage.faults));
        let times = by_kind(&scripts, |usage| usage.time.as_secs_f64());
        registry.register_with_unit("script_time", "Time that a script has run", Unit::Seconds, times);
        let in_use = |resource| service.limits.in_use(resource);
        for (name, help, value) in [
            ("connections", "Open connections", in_use(Resource::Connections)),
            ("streams", "Open event streams and waiting requests", in_use(Resource::Streams)),
            ("reserved_bytes", "Memory that large requests hold", in_use(Resource::Memory)),
            ("cached_games", "Games in memory", service.games.cache.len()),
            ("searches", "Searches that run or wait", in_use(Resource::Searches)),
            ("queued_writes", "Writes that wait for a commit", service.store.queued_writes()),
            ("tasks", "Tasks of the runtime", tokio::runtime::Handle::current().metrics().num_alive_tasks()),
        ] {
            registry.register(name, help, ConstGauge::new(value as i64));
        }
        let mut text = String::new();
        encode(&mut text, &registry).expect("writing to a string cannot fail");
        text
    }
}

/// One counter for each kind, at the `value` that is read from that kind's figures.
fn by_kind<T, N>(figures: &BTreeMap<&'static str, T>, value: fn(&T) -> N) -> Family<KindLabel, Counter<N>>
where
    AtomicU64: Atomic<N>,
{
    let family = Family::<_, Counter<N>>::default();
    figures.iter().for_each(|(&kind, figures)| _ = family.get_or_create(&[("kind", kind)]).inc_by(value(figures)));
    family
}
