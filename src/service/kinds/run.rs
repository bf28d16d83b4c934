//! Runs a game's rules: those in Rust at once, and a script's on its pool.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::Kinds;
use crate::engine::{Game, PlayerId, RulesAccess};
use crate::limits::{self, costs};
use crate::scripts::{FirstRequest, Job, Purpose, Source, Usage};
use crate::service::{Error, Result};

tokio::task_local! {
    /// The time by which a script's job must have begun, for the work within this scope. A later one is refused.
    pub(crate) static BEGIN_BY: Instant;
}

impl Kinds {
    /// Runs `work` with the access that starting, playing, replaying or drawing `game` needs.
    pub(crate) async fn run<T: Send + 'static, E: Into<Error> + Send + 'static>(
        &self,
        game: &Game,
        purpose: Purpose,
        work: impl FnOnce(RulesAccess) -> Result<T, E> + Send + 'static,
    ) -> Result<T> {
        self.run_knowing(game, purpose, None, work).await
    }

    /// Runs `work` as [`Kinds::run`] does, where its first request to a script is known beforehand.
    pub(crate) async fn run_knowing<T: Send + 'static, E: Into<Error> + Send + 'static>(
        &self,
        game: &Game,
        purpose: Purpose,
        first_request: Option<FirstRequest>,
        work: impl FnOnce(RulesAccess) -> Result<T, E> + Send + 'static,
    ) -> Result<T> {
        if let Some(access) = RulesAccess::to_rust(&*game.kind) {
            return work(access).map_err(Into::into);
        }
        Box::pin(async move {
            let job = Job { first_request, ..self.job(game, purpose, limits::client_key()).await? };
            let (result, took) = self.pool.run(job, work).await?;
            limits::charge_work(took);
            result.map_err(Into::into)
        })
        .await
    }

    /// Runs `work` that chooses a move at a script's table. Its `players` pay for the time, `at_least` of it at once, so
    /// that nobody can queue more thinking than they are allowed.
    pub(crate) async fn think<T: Send + 'static>(
        &self,
        game: &Game,
        (players, at_least): (&[PlayerId], Duration),
        work: impl FnOnce(RulesAccess) -> T + Send + 'static,
    ) -> Result<T> {
        if let Some(access) = RulesAccess::to_rust(&*game.kind) {
            return Ok(work(access));
        }
        limits::charge_players(players, at_least);
        let client = players.first().map(|player| player.0.as_u64_pair().1);
        let (chosen, took) = self.pool.run(self.job(game, Purpose::Think, client).await?, work).await?;
        limits::charge_players(players, took.saturating_sub(at_least));
        Ok(chosen)
    }

    async fn job(&self, game: &Game, purpose: Purpose, client: Option<u64>) -> Result<Job> {
        let hash = game.kind.rules_hash().expect("only a script needs a job");
        let load = async {
            limits::reserve_and_offload(costs::SCRIPT_FILE).await?;
            Ok::<_, Error>(Source::new(&self.store.script_source(hash).await?)?)
        };
        let (source, begin_by) = (self.sources.get_or_insert_async(&hash, load).await?, BEGIN_BY.try_get().ok());
        Ok(Job { game: Some(game.origin.id), client, begin_by, ..Job::new(game.about().id, source, purpose) })
    }

    pub(crate) fn script_usage(&self) -> BTreeMap<&'static str, Usage> {
        self.pool.usage()
    }
}
