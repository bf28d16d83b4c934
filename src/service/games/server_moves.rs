//! Chooses the move of a script's bot or late seat. It thinks on a copy, and holds no lock meanwhile.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::expiry_and_clocks::TimerAction;
use super::{Command, Games};
use crate::engine::{By, Chance, Fault, GameId, MoveText, Position, Timestamp, Version};
use crate::service::Result;
use crate::service::schedule::KnownContests;

/// Counted from when the move is due, so that many bots at once think less and do not fall behind.
const THINKING_TIME: Duration = Duration::from_millis(300);
const LEAST_THINKING_TIME: Duration = Duration::from_millis(20);

/// What the server would play at one version of a game.
pub(crate) struct Choice {
    pub(super) version: Version,
    /// `None` if the script failed to give a move.
    pub(super) step: Option<MoveText>,
}

impl Games {
    /// Does whatever a game's deadlines call for.
    pub(in crate::service) async fn act_if_due(self: Arc<Self>, id: GameId, idle_since: Timestamp) -> Result<()> {
        let live = self.get(id).await?;
        let position = live.position();
        let is_over = self.is_past_deadline(position.game(), &mut KnownContests::default()).await?;
        let idle_since = if is_over { Timestamp(i64::MAX) } else { idle_since };
        let choice = match self.deadlines.due(&position, self.clock.now()) {
            Some(TimerAction::Move(by)) if position.game().is_scripted() => Some(self.choose(position, by).await?),
            _ => None,
        };
        self.write(&live, None, Command::Tick { idle_since, choice }, None).await.map(drop)
    }

    async fn choose(&self, position: Arc<Position>, by: By) -> Result<Choice> {
        let (kind, version, due) = (position.game().kind.clone(), position.version(), Instant::now());
        // A player who is late gets no search, which would reward being away.
        let searches = by == By::Bot && !kind.about().has_bot && !kind.about().has_secrets;
        let players: Vec<_> = position.occupants().flatten().collect();
        let cost = (&players[..], if searches { LEAST_THINKING_TIME } else { Duration::ZERO });
        let step = match self.kinds.think(&*kind, cost, move || think(&position, searches.then_some(due))).await? {
            Err(fault) if fault.is_transient => return Err(fault.into()),
            step => step.ok().flatten(),
        };
        Ok(Choice { version, step })
    }
}

/// Searches if it is told since when that has been `due`.
fn think(position: &Position, due: Option<Instant>) -> Result<Option<MoveText>, Fault> {
    let mut chance = Chance::new(rand::random(), 0);
    let time = due.map(|due| THINKING_TIME.saturating_sub(due.elapsed()).max(LEAST_THINKING_TIME));
    let state = position.state().filter(|_| position.legal_moves().len() > 1);
    match state.zip(time).and_then(|(state, time)| state.search_move(&mut chance, time)) {
        Some(step) => Ok(Some(step)),
        None => position.bot_move(&mut chance),
    }
}
