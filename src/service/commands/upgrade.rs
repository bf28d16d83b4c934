//! Moving unfinished games to a newer version of their script.

use std::sync::Arc;

use futures_util::future::join_all;

use super::draft::Draft;
use super::{Command, Commands};
use crate::engine::{AnyKind, AnyState, GameId, Position};
use crate::limits;
use crate::service::games::deadlines::TimerAction;
use crate::service::tasks::paced;
use crate::service::{Error, Result, catching_panics};
use crate::store::{Effect, GameRecord};

const GAMES_PER_STEP: usize = 4;

impl Commands {
    /// Moves each unfinished game of an earlier version to `kind` if that leads to the same state, and counts those.
    pub(crate) async fn upgrade_games(self: &Arc<Self>, kind: &Arc<dyn AnyKind>) -> Result<u64> {
        let (about, mut last, mut upgraded) = (kind.about(), GameId::default(), 0);
        loop {
            let games = self.store.outdated_games(about.id, about.version, last, 64 * GAMES_PER_STEP).await?;
            let Some(&newest) = games.last() else { return Ok(upgraded) };
            for step in games.chunks(GAMES_PER_STEP) {
                limits::reserve_anew_and_offload(0).await?;
                for result in paced(join_all(step.iter().map(|&id| self.upgrade_game(id, kind.clone())))).await {
                    upgraded += u64::from(result?);
                }
            }
            last = newest;
        }
    }

    /// The number of unfinished games that are under an earlier version than `kind`.
    pub(crate) async fn count_outdated(&self, kind: &dyn AnyKind) -> Result<u64> {
        Ok(self.store.count_outdated_games(kind.about().id, kind.about().version).await?)
    }

    async fn upgrade_game(self: &Arc<Self>, id: GameId, kind: Arc<dyn AnyKind>) -> Result<bool> {
        let version = kind.about().version;
        let upgrade = async {
            let live = self.games.get(id).await?;
            self.write(&live, None, Command::Upgrade(kind), None).await?;
            Ok(live.position().game().about().version == version)
        };
        match catching_panics(upgrade).await.flatten() {
            Err(error @ (Error::Unavailable(_) | Error::RateLimited { .. } | Error::ScriptBusy(_))) => Err(error),
            upgraded => Ok(upgraded.unwrap_or(false)),
        }
    }

    /// Plays a game's whole history again under `kind`, and refuses unless that leads to where the game stands.
    pub(super) async fn replay_under(&self, before: &Position, kind: &Arc<dyn AnyKind>) -> Result<Draft> {
        let (origin, version) = (&before.game().origin, kind.about().version);
        let contest_follows = match &origin.contest {
            Some(own) => self.games.schedule.find(&own.id).await?.rules == Some(version),
            None => true,
        };
        // As a later load will set it up. The stored options lack any that an earlier upgrade added.
        let (record, _) = self.games.record(origin.id).await?;
        let game = self.games.set_up(&GameRecord { rules: version, ..record }).await?;
        let as_shown = self.games.variants.of(kind, before.game().options.get()).await?.game(origin.clone());
        let keeps_terms = game.options.get() == as_shown.options.get() && game.seats() == before.game().seats();
        let keeps_secrets =
            kind.about().keeps_secrets_of(before.game().about()) && !(origin.seed_chosen && kind.about().has_secrets);
        if contest_follows && keeps_terms && keeps_secrets {
            let after = self.games.replayer(&game).replay_checking(before.version()).await?;
            let due = self.games.deadlines.due(&after, self.games.clock.now());
            let would_end = after.outcome().is_some() || due.is_some_and(|due| !matches!(due, TimerAction::Move(..)));
            let is_ranked = |position: &Position| position.plays_for().is_ok_and(|boards| !boards.is_empty());
            let loses_rank = is_ranked(before) && !is_ranked(&after);
            if !would_end && !loses_rank && after.state().map(AnyState::save) == before.state().map(AnyState::save) {
                let mut draft = Draft::new(after, self.games.clock.now());
                draft.effects.push(Effect::Rules(version));
                return Ok(draft);
            }
        }
        Err(Error::NotAllowed("the game does not lead to the same state under the new rules"))
    }
}
