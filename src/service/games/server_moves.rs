//! Chooses the move of a script's bot or late seat. It thinks on a copy, and holds no lock meanwhile.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::expiry_and_clocks::Duty;
use super::{Command, Games};
use crate::engine::{By, Chance, Fault, GameId, MoveText, Position, Timestamp, Version};
use crate::scripts::Purpose;
use crate::service::schedule::KnownContests;
use crate::service::{Error, Result};

/// Counted from when the move is due, so that many bots at once think less and do not fall behind.
const THINKING_TIME: Duration = Duration::from_millis(300);
const LEAST_THINKING_TIME: Duration = Duration::from_millis(20);
/// On a machine so busy that the time passes in fewer steps, the search goes on, up to the longest time.
const LEAST_STEPS: u32 = 100;
const LONGEST_THINKING_TIME: Duration = Duration::from_secs(1);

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
            Some(Duty::Move(by)) if position.game().is_scripted() => Some(self.choose(position, by).await?),
            _ => None,
        };
        self.write(&live, None, Command::Tick { idle_since, choice }, None).await.map(drop)
    }

    async fn choose(&self, position: Arc<Position>, by: By) -> Result<Choice> {
        let (kind, version, asked) = (position.game().kind.clone(), position.version(), Instant::now());
        let step = match self.kinds.run(&*kind, Purpose::Think, move || think(&position, by, asked)).await {
            Err(Error::ScriptFailed(_)) => None,
            step => step?,
        };
        Ok(Choice { version, step })
    }
}

fn think(position: &Position, by: By, asked: Instant) -> Result<Option<MoveText>, Fault> {
    let (about, mut chance) = (position.game().about(), Chance::new(rand::random(), 0));
    let deadline = (asked + THINKING_TIME).max(Instant::now() + LEAST_THINKING_TIME);
    // A player who is late gets no search, which would reward being away.
    let searches = by == By::Bot && !about.has_bot && !about.has_secrets;
    let (steps, latest) = (Cell::new(0), Instant::now() + LONGEST_THINKING_TIME);
    let is_time_up = || Instant::now() >= if steps.replace(steps.get() + 1) < LEAST_STEPS { latest } else { deadline };
    match searches.then(|| position.tree_search(&mut chance, is_time_up)).flatten() {
        Some(step) => Ok(Some(step)),
        None => position.bot_move(&mut chance),
    }
}
