//! Runs a game's rules: those in Rust at once, and a script's on its pool.

use std::collections::BTreeMap;

use super::Kinds;
use crate::engine::AnyKind;
use crate::scripts::{Job, Purpose, Source, Usage};
use crate::service::limits::{self, costs};
use crate::service::{Error, Result};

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
            let source = self.sources.get_or_insert_async(&hash, load).await?;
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
