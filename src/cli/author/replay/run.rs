//! One run through a game's history under one set of rules, a step at a time.

use std::sync::Arc;

use crate::cli::CliResult;
use crate::engine::{AnyKind, Game, Position, Replay, RulesAccess};
use crate::scripts::{self, Edition, Job, Mode, Pool, Purpose, Source};

/// A kind of game, with the workers that it needs if it is a script.
pub(super) struct Rules {
    pub(super) kind: Arc<dyn AnyKind>,
    script: Option<(Pool, Arc<Source>)>,
}

impl Rules {
    pub(super) fn in_rust(kind: Arc<dyn AnyKind>) -> Self {
        Self { kind, script: None }
    }

    /// Loads a script, which prints nothing while it is tried out.
    pub(super) async fn of_script(source: Arc<Source>, edition: Edition, mode: Mode) -> CliResult<Self> {
        let pool = Pool::new(mode);
        let kind = match scripts::load(&Pool::new(Mode::Serve), &source, edition).await {
            Ok(kind) => kind,
            // Only the author's mode follows the source map.
            Err(_) => scripts::load(&pool, &source, edition).await?,
        };
        Ok(Self { kind: Arc::new(kind), script: Some((pool, source)) })
    }

    async fn call<T: Send + 'static>(
        &self,
        purpose: Purpose,
        work: impl FnOnce(RulesAccess) -> T + Send + 'static,
    ) -> CliResult<T> {
        let Some((pool, source)) = &self.script else {
            // Nothing else would let a signal be heard.
            tokio::task::yield_now().await;
            return Ok(work(RulesAccess::to_rust(&*self.kind).ok_or("a script needs its source")?));
        };
        Ok(pool.run(Job::new(self.kind.about().id, source.clone(), purpose), work).await?.0)
    }
}

/// A game that is being played again.
pub(super) struct Run {
    rules: Rules,
    /// The game so far, which is away while the rules work on it.
    replay: Option<Replay<()>>,
}

impl Run {
    pub(super) async fn start(rules: Rules, game: Arc<Game>) -> CliResult<Self> {
        let replay = rules
            .call(Purpose::Replay, move |access| Replay::new(game, access).map(|new| new.with_access(())))
            .await??;
        Ok(Self { rules, replay: Some(replay) })
    }

    /// Does what may call the rules, within the limits of `purpose`.
    pub(super) async fn act<T: Send + 'static>(
        &mut self,
        purpose: Purpose,
        work: impl FnOnce(&mut Replay, RulesAccess) -> Result<T, String> + Send + 'static,
    ) -> CliResult<T> {
        let replay = self.replay.take().ok_or("the replay was lost with its worker")?;
        let act = move |access| {
            let mut replay = replay.with_access(access);
            (work(&mut replay, access), Some(replay.with_access(())))
        };
        let result;
        (result, self.replay) = self.rules.call(purpose, act).await?;
        Ok(result?)
    }

    pub(super) fn now(&self) -> Option<&Position> {
        self.replay.as_ref().map(Replay::now)
    }
}
