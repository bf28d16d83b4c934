//! What the server does when a deadline passes. A script's bot thinks on a copy, and holds no lock meanwhile.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::command::Choice;
use super::draft::Draft;
use super::{Command, Commands};
use crate::engine::{Action, By, Chance, Fault, GameId, MoveText, PlainAction, Position, RulesAccess, Timestamp};
use crate::service::games::Placement;
use crate::service::games::deadlines::TimerAction;
use crate::service::schedule::KnownContests;
use crate::service::{Error, Result};
use crate::store::Seating;

/// How long a bot searches. It counts from when the move is due, so that many bots think less and do not fall behind.
const THINKING_TIME: Duration = Duration::from_millis(300);
const LEAST_THINKING_TIME: Duration = Duration::from_millis(20);

impl Commands {
    /// Adds to a draft what the game's deadlines call for. That may be nothing, if the game has moved on since the
    /// sweep.
    pub(super) async fn tick(
        &self,
        mut draft: Draft,
        place: &Placement,
        idle_since: Timestamp,
        choice: Option<&Choice>,
    ) -> Result<Draft> {
        let (before, now) = (draft.position.fork(), self.games.clock.now());
        let (seat, is_scripted) = (before.turn(), before.game().is_scripted());
        let duty = if before.updated_at() <= idle_since {
            Some(TimerAction::Abandon)
        } else {
            self.games.deadlines.due(&before, now)
        };
        let (step, by) = match (duty, choice) {
            (None, _) if matches!(place.seating, Seating::Match(_)) => return self.free_lapsed_seats(draft).await,
            (Some(TimerAction::Abandon), _) => return Ok(draft.abandon().map(|()| draft)?),
            (Some(TimerAction::Forfeit), _) => (None, By::Timeout),
            (Some(TimerAction::Move(by)), _) if !is_scripted => {
                (before.random_move(&mut Chance::new(rand::random(), 0)), by)
            }
            (Some(TimerAction::Move(by)), Some(choice)) if choice.version == before.version() => {
                (choice.step.clone(), by)
            }
            _ => return Ok(draft),
        };
        if let Some(step) = step {
            match self.run_rules(draft, move |draft, access| draft.record(Action::Move(step), seat, by, access)).await {
                Err(Error::Refused(_) | Error::ScriptFailed(_)) => {}
                played => return played,
            }
        }
        // A script's seat forfeits. In Rust, a game in which no move can be made is nobody's loss.
        let mut draft = Draft::new(before, now);
        if is_scripted { draft.record_plain(PlainAction::Resign, seat, By::Timeout, None) } else { draft.abandon() }?;
        Ok(draft)
    }

    /// Does whatever a game's deadlines call for.
    pub(crate) async fn act_if_due(self: Arc<Self>, id: GameId, idle_since: Timestamp) -> Result<()> {
        let live = self.games.get(id).await?;
        let position = live.position();
        let is_over = self.games.is_past_deadline(position.game(), &mut KnownContests::default()).await?;
        let idle_since = if is_over { Timestamp(i64::MAX) } else { idle_since };
        let choice = match self.games.deadlines.due(&position, self.games.clock.now()) {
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
        let choose = move |access| think(&position, searches.then_some(due), access);
        let step = match self.games.kinds.think(&*kind, cost, choose).await? {
            Err(fault) if fault.is_transient => return Err(fault.into()),
            step => step.ok().flatten(),
        };
        Ok(Choice { version, step })
    }
}

/// Chooses a move for a script's seat, with a search if `due` says since when the move has been due.
fn think(position: &Position, due: Option<Instant>, access: RulesAccess) -> Result<Option<MoveText>, Fault> {
    let mut chance = Chance::new(rand::random(), 0);
    let time = due.map(|due| THINKING_TIME.saturating_sub(due.elapsed()).max(LEAST_THINKING_TIME));
    let state = position.state().filter(|_| position.legal_moves().len() > 1);
    match state.zip(time).and_then(|(state, time)| state.search_move(&mut chance, time, access)) {
        Some(step) => Ok(Some(step)),
        None => position.bot_move(&mut chance, access),
    }
}
