//! Runs a game's rules: those in Rust at once, and a script's on its pool.

use std::collections::BTreeMap;
use std::sync::Arc;

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use super::Kinds;
use crate::engine::{AnyKind, RulesHash};
use crate::scripts::{Job, Purpose, Source, Usage};
use crate::service::limits::{self, costs};
use crate::service::{Error, Result};

const SOURCE_BYTES: u64 = 32 << 20;

/// The scripts that were called lately.
pub(super) struct Sources(Cache<RulesHash, Arc<Source>, ByLength>);

impl Sources {
    pub(super) fn new() -> Self {
        // One shard, since none takes an item that is larger than itself.
        let options =
            OptionsBuilder::new().shards(1).estimated_items_capacity(100).weight_capacity(SOURCE_BYTES).build();
        let options = options.expect("both capacities are given");
        Self(Cache::with_options(options, ByLength, DefaultHashBuilder::default(), DefaultLifecycle::default()))
    }
}

#[derive(Clone)]
struct ByLength;

impl Weighter<RulesHash, Arc<Source>> for ByLength {
    fn weight(&self, _: &RulesHash, source: &Arc<Source>) -> u64 {
        source.text.len() as u64
    }
}

impl Kinds {
    /// Whatever starts, plays, replays or draws a game of `kind` has to go through this.
    pub(in crate::service) async fn run<T: Send + 'static, E: Into<Error> + Send + 'static>(
        &self,
        kind: &dyn AnyKind,
        purpose: Purpose,
        work: impl FnOnce() -> Result<T, E> + Send + 'static,
    ) -> Result<T> {
        let Some(hash) = kind.rules_hash() else { return work().map_err(Into::into) };
        Box::pin(async move {
            let load = async {
                costs::reserve_script_file().await?;
                Ok::<_, Error>(Source::new(&self.store.script_source(hash).await?)?)
            };
            let source = self.sources.0.get_or_insert_async(&hash, load).await?;
            // All thinking is for the timers, who have nobody to share those threads with.
            let client = limits::client_key().filter(|_| purpose != Purpose::Think);
            let job = Job { kind: kind.about().id, client, source, purpose };
            let ran = self.pool.run(job, work).await;
            limits::charge_work(match &ran {
                Ok((_, took)) => *took,
                Err(error) => error.time_used(),
            });
            ran?.0.map_err(Into::into)
        })
        .await
    }

    pub(crate) fn script_usage(&self) -> BTreeMap<&'static str, Usage> {
        self.pool.usage()
    }
}
