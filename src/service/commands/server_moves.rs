//! What the server does when a deadline passes. A script's bot thinks on a copy, and holds no lock meanwhile.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::command::Choice;
use super::draft::Draft;
use super::{Command, Commands};
use crate::engine::{
    Action, By, Chance, Context, Fault, GameId, MoveText, PlainAction, Position, Refusal, RulesAccess, Seat, Status,
    Timestamp, Version, json,
};
use crate::scripts::Purpose;
use crate::service::Result;
use crate::service::games::Placement;
use crate::service::games::deadlines::TimerAction;
use crate::service::schedule::KnownContests;
use crate::store::Seating;

/// How long a bot searches. It counts from when the move is due, so that many bots think less and do not fall behind.
const THINKING_TIME: Duration = Duration::from_millis(300);
const LEAST_THINKING_TIME: Duration = Duration::from_millis(20);
/// How many things the server does in one game before it lets the next sweep find that game again.
const MOST_ACTS_AT_ONCE: usize = 64;

impl Commands {
    /// Adds to a draft what the game's deadlines call for. That may be nothing, if the game has moved on since the
    /// sweep.
    pub(super) async fn tick(
        &self,
        mut draft: Draft,
        place: &Placement,
        expires: bool,
        choice: Option<&Choice>,
    ) -> Result<Draft> {
        if expires {
            return Ok(draft.abandon().map(|()| draft)?);
        }
        let (deadlines, now) = (&self.games.deadlines, draft.at);
        let due = deadlines.due(&draft.position, now);
        if let Some(pause) = deadlines.unrecorded_pause(&draft.position) {
            draft.record_plain(PlainAction::Pause(pause.as_millis() as u64), None, By::Timeout, None)?;
        }
        let (seat, by) = match due {
            None if matches!(place.seating, Seating::Match(_)) => return self.free_lapsed_seats(draft).await,
            None => return Ok(draft),
            Some(TimerAction::Abandon) => return Ok(draft.abandon().map(|()| draft)?),
            Some(TimerAction::TimeUp(at)) => {
                draft.at = at;
                return Ok(draft.record_plain(PlainAction::TimeUp, None, By::Timeout, None).map(|()| draft)?);
            }
            Some(TimerAction::Forfeit(seat)) => return self.forfeit(draft, seat, By::Timeout).await,
            Some(TimerAction::Move(seat, by)) => (seat, by),
        };
        let is_scripted = draft.position.game().is_scripted();
        let step = match choice
            .filter(|choice| choice.seat == seat && draft.position.is_same_turn(seat, choice.version.into()))
        {
            _ if !is_scripted => draft.position.random_move(seat, &mut Chance::new(rand::random(), 0)),
            Some(choice) => choice.step.clone(),
            None => return Ok(draft),
        };
        let (mut draft, is_played) = match step {
            Some(step) => self.try_recording(draft, Action::Move(step), seat, by).await?,
            None => (draft, false),
        };
        match is_played {
            true => Ok(draft),
            // A script's seat forfeits. In Rust, a game in which no move can be made is nobody's loss.
            false if is_scripted => self.forfeit(draft, seat, By::Timeout).await,
            false => Ok(draft.abandon().map(|()| draft)?),
        }
    }

    /// Takes a seat out of its game. The game ends, unless it plays on and its rules can deal with the retirement.
    pub(super) async fn forfeit(&self, mut draft: Draft, seat: Seat, by: By) -> Result<Draft> {
        if draft.position.game().plays_on() {
            let has_retired;
            (draft, has_retired) = self.try_recording(draft, Action::Retire, seat, by).await?;
            if has_retired {
                return Ok(draft);
            }
        }
        Ok(draft.record_plain(PlainAction::Resign, Some(seat), by, None).map(|()| draft)?)
    }

    /// Adds an entry that runs the rules, and says whether they allowed it. Only an overloaded script is an error.
    async fn try_recording(&self, mut draft: Draft, action: Action, seat: Seat, by: By) -> Result<(Draft, bool)> {
        let game = draft.position.game().clone();
        let record = move |access| match draft.record(action, Some(seat), by, access) {
            Err(Refusal::Fault(fault)) if fault.is_transient => Err(fault),
            recorded => Ok((draft, recorded.is_ok())),
        };
        self.games.kinds.run(&game, Purpose::Play, record).await
    }

    /// Does whatever a game's deadlines call for, and goes on while more is due. With `idle_since`, a game that has
    /// lain idle since then expires; with `None`, it expires in any case.
    pub(crate) async fn act_if_due(self: Arc<Self>, id: GameId, idle_since: Option<Timestamp>) -> Result<()> {
        let (live, deadlines) = (self.games.get(id).await?, &self.games.deadlines);
        for _ in 0..MOST_ACTS_AT_ONCE {
            let position = live.position();
            let expires = self.expires(&position, idle_since).await?;
            let choice = match deadlines.due(&position, self.games.clock.now()) {
                Some(TimerAction::Move(seat, by)) if position.game().is_scripted() && !expires => {
                    Some(self.choose(position.clone(), seat, by).await?)
                }
                _ => None,
            };
            // A move that has come meanwhile saves an idle game.
            let expires_at = expires.then(|| if idle_since.is_some() { position.version() } else { Version::MAX });
            self.write(&live, None, Command::Tick { expires_at, choice }, None).await?;
            let after = live.position();
            if after.version() == position.version() || deadlines.due(&after, self.games.clock.now()).is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Whether a game is to be abandoned: its contest is over, or it has lain idle since `idle_since` with no timer.
    async fn expires(&self, position: &Position, idle_since: Option<Timestamp>) -> Result<bool> {
        let is_over = self.games.is_past_deadline(position, &mut KnownContests::default()).await?;
        let Some(idle_since) = idle_since.filter(|_| !is_over) else { return Ok(true) };
        // A game that expired while it could not be loaded is listed as finished already.
        let was_expired = async || {
            self.store
                .listing(position.game().origin.id)
                .await
                .map(|(status, _)| status == json::word(&Status::Finished))
        };
        Ok(position.updated_at() <= idle_since && (!self.games.deadlines.has_timer(position) || was_expired().await?))
    }

    async fn choose(&self, position: Arc<Position>, seat: Seat, by: By) -> Result<Choice> {
        let (game, version, due) = (position.game().clone(), position.version(), Instant::now());
        // A search sees the whole state, and so another seat's move of this same turn, which `view` may hide.
        let could_peek = game.about().has_secrets || game.about().has_view && position.has_others_moves_in_turn(seat);
        // A player who is late or gone gets no search, which would reward being away.
        let searches = by == By::Bot && !position.retired().contains(&seat) && !game.about().has_bot && !could_peek;
        let players: Vec<_> = position.occupants().flatten().collect();
        let cost = (&players[..], if searches { LEAST_THINKING_TIME } else { Duration::ZERO });
        let choose = move |access| think(&position, seat, searches.then_some(due), access);
        let step = match self.games.kinds.think(&game, cost, choose).await? {
            Err(fault) if fault.is_transient => return Err(fault.into()),
            step => step.ok().flatten(),
        };
        Ok(Choice { seat, version, step })
    }
}

/// Chooses a move for a script's seat, with a search if `due` says since when the move has been due.
fn think(
    position: &Position,
    seat: Seat,
    due: Option<Instant>,
    access: RulesAccess,
) -> Result<Option<MoveText>, Fault> {
    let chance = || Chance::new(rand::random(), 0);
    let time = due.map(|due| THINKING_TIME.saturating_sub(due.elapsed()).max(LEAST_THINKING_TIME));
    let state = position.state().filter(|_| position.legal_moves_of(seat).len() > 1);
    let context = Context { chance: chance(), ..position.context(seat, position.updated_at()) };
    match state.zip(time).and_then(|(state, time)| state.search_move(context, time, access)) {
        Some(step) => Ok(Some(step)),
        None => position.bot_move(seat, &mut chance(), access),
    }
}
