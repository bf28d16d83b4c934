//! Commands to a game: one at a time, and stored before they are shown.

mod batch;
mod bulk_moves;
mod command;
mod counters;
mod create;
mod draft;
mod note;
mod rating;
mod repeats;
mod seat_order;
mod seats;
mod server_moves;
pub(super) mod timers;
mod upgrade;

pub(crate) use batch::Batch;
pub(crate) use bulk_moves::{GameMove, MoveResult};
pub(crate) use command::{Command, Count};
pub(crate) use create::{GameRequest, Opening};
pub(crate) use draft::SCRIPT_BATCH_TIME;
pub(crate) use note::Note;
pub(crate) use rating::Rater;
pub(crate) use seats::SEAT_LAPSE;

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::Notify;

use super::HelpPolicy;
use super::games::deadlines::TimerAction;
use super::games::{Games, LiveGame, Placement};
use super::views::{GameView, GameViews, Rejected};
use crate::engine::{Action, By, Outcome, PlainAction, PlayerId, Position, Refusal, RulesAccess, Seat, json};
use crate::limits::{self, Resource, cancel_safe, charge_storage, costs, permit, refund_storage, spend_storage};
use crate::model::Player;
use crate::scripts::{self, Purpose};
use crate::service::notices::Events;
use crate::service::schedule::KnownContests;
use crate::service::tasks::RETRYING_TIME;
use crate::service::{Error, Result};
use crate::store::{Append, Effect, Store, StoreError};
use counters::Counters;
use draft::Draft;

/// The result of a command to a game.
pub(crate) enum Written {
    Done {
        position: Arc<Position>,
        /// After a batch of moves: how many were played, and the one that ended the batch early.
        batch: Option<(usize, Option<Rejected>)>,
    },
    /// The game is not at the version that the client saw.
    MovedOn { position: Arc<Position>, already_applied: usize },
}

/// A command that has been applied to a copy of its game.
#[expect(clippy::large_enum_variant, reason = "the large one is that of every move, which a box would slow")]
pub(super) enum Prepared {
    /// The command changes nothing, so there is nothing to store.
    Settled(Written),
    Unstored(Append, Unpublished),
}

/// The position that a command leads to, which nobody may see until it is stored.
pub(super) struct Unpublished {
    position: Position,
    entries: usize,
    /// What the write was charged against the storage limit.
    bytes: usize,
    batch: Option<(usize, Option<Rejected>)>,
}

/// Creates games, and runs commands on them.
pub(crate) struct Commands {
    pub(super) games: Arc<Games>,
    pub(super) views: Arc<GameViews>,
    pub(super) store: Store,
    pub(crate) help: HelpPolicy,
    pub(crate) rater: Rater,
    pub(super) mode: scripts::Mode,
    /// The seed of each new game that names none.
    pub(super) default_seed: Option<crate::engine::Seed>,
    pub(super) events: Events,
    pub(crate) counters: Counters,
    /// Wakes the timers when a retired seat comes on turn, whose move is due at once.
    pub(crate) timer_is_due: Notify,
}

impl Commands {
    /// Runs a player's command, if the game is at the `expected` version or the client names none.
    pub(crate) async fn run(
        self: &Arc<Self>,
        live: &Arc<LiveGame>,
        player: &Player,
        command: Command,
        expected: Option<u64>,
    ) -> Result<GameView> {
        self.settle_clocks(live).await?;
        let written = self.write(live, Some(player.id), command, expected).await?;
        self.view_after(live, written, player).await
    }

    /// Records the forfeits on time that are due, and an outage that a bank gets back. So a player's command finds the
    /// same game whether or not the timers have come by.
    pub(crate) async fn settle_clocks(self: &Arc<Self>, live: &Arc<LiveGame>) -> Result<()> {
        let (deadlines, mut position) = (&self.games.deadlines, live.position());
        while position.turn().and_then(|seat| position.deadline(seat)).is_some() {
            let now = self.games.clock.now();
            if position.end_of_bank(0).is_some() && !deadlines.outages.are_known(now) {
                Box::pin(deadlines.outages.check_in(&self.store, now)).await?;
            }
            let is_late =
                matches!(deadlines.due(&position, now), Some(TimerAction::Forfeit(_) | TimerAction::TimeUp(_)));
            if is_late || deadlines.unrecorded_pause(&position).is_some() {
                Box::pin(self.write(live, None, Command::DEADLINES, None)).await?;
            }
            if std::mem::replace(&mut position, live.position()).version() == position.version() || !is_late {
                break;
            }
        }
        Ok(())
    }

    pub(crate) async fn view_after(&self, live: &LiveGame, written: Written, player: &Player) -> Result<GameView> {
        match written {
            Written::Done { position, batch } => {
                Ok(self.views.own_view(live, position, player).await?.with_batch(batch))
            }
            Written::MovedOn { position, already_applied } => {
                let game = self.views.own_view(live, position, player).await?;
                Err(Error::VersionConflict { version: game.version, game: json::raw(&game), already_applied })
            }
        }
    }

    /// The result of a command that names the version `expected`, when the game at `now` has another.
    pub(crate) async fn moved_on(
        &self,
        now: Arc<Position>,
        player: PlayerId,
        command: &Command,
        expected: u64,
    ) -> Result<Written> {
        let already_applied = Box::pin(command.already_applied(&self.store, &now, player, expected)).await?;
        if now.outcome() == Some(Outcome::TimeUp) && already_applied == 0 {
            return Err(Refusal::Finished.into());
        }
        Ok(Written::MovedOn { position: now, already_applied })
    }

    /// Runs a command under the game's lock. Once it has the lock, it finishes even if the caller is dropped.
    pub(crate) async fn write(
        self: &Arc<Self>,
        live: &Arc<LiveGame>,
        player: Option<PlayerId>,
        command: Command,
        expected: Option<u64>,
    ) -> Result<Written> {
        let deadline = Instant::now() + RETRYING_TIME;
        let permit = permit(Resource::Writes)?;
        let lock = live.write_lock.clone().lock_owned().await;
        let (commands, live) = (self.clone(), live.clone());
        let written = cancel_safe(async move {
            let _held = (permit, lock);
            commands.write_locked(&live, player, &command, expected, deadline).await
        });
        written.await?
    }

    pub(super) async fn write_locked(
        &self,
        live: &LiveGame,
        player: Option<PlayerId>,
        command: &Command,
        expected: Option<u64>,
        deadline: Instant,
    ) -> Result<Written> {
        loop {
            let (append, result) =
                match self.prepare(live, player, command, expected, &mut KnownContests::default()).await? {
                    Prepared::Settled(written) => return Ok(written),
                    Prepared::Unstored(append, result) => (append, result),
                };
            let built_on = (append.rules, append.after);
            match self.store.write(append).await {
                // Another server came first, so the command is applied to what that one wrote.
                Err(StoreError::Conflict) => {
                    refund_storage(result.bytes);
                    Box::pin(self.games.catch_up(live)).await?;
                    if live.position().rules_and_version() <= built_on || Instant::now() >= deadline {
                        return Err(StoreError::Conflict.into());
                    }
                }
                stored => return Ok(stored.map(|()| self.publish(live, result))?),
            }
        }
    }

    /// Applies a command to a copy of its game, and gives the write to store. The caller holds the game's lock.
    pub(super) async fn prepare(
        &self,
        live: &LiveGame,
        player: Option<PlayerId>,
        command: &Command,
        expected: Option<u64>,
        contests: &mut KnownContests,
    ) -> Result<Prepared> {
        let before = live.position();
        let seat = player.and_then(|player| before.seat_of(player));
        let is_done_already = match command {
            Command::Join(_) => seat.is_some(),
            Command::Tick { .. } => before.outcome().is_some(),
            Command::Upgrade(kind) => {
                before.outcome().is_some() || before.game().about().version >= kind.about().version
            }
            _ => seat.map(|_| false).ok_or(Error::NoSeat)?,
        };
        let is_stale = |&seen: &u64| match (command, seat) {
            (Command::Moves(..), Some(seat)) => !before.is_same_turn(seat, seen),
            _ => seen != u64::from(before.version()),
        };
        if let Some((player, expected)) = player.zip(expected.filter(is_stale)) {
            return self.moved_on(before, player, command, expected).await.map(Prepared::Settled);
        }
        if is_done_already {
            return Ok(Prepared::Settled(Written::Done { position: before, batch: None }));
        }
        if player.is_some() && self.games.is_past_deadline(&before, contests).await? {
            return Err(Refusal::Finished.into());
        }
        // A purge keeps this game, and the request may have begun before it.
        if let Some(player) = player.filter(|_| before.game().origin.contest.is_some())
            && !matches!(command, Command::Expel | Command::Leave(_))
            && self.store.player(player).await?.is_none_or(|player| player.has_left())
        {
            return Err(Error::PLAYER_GONE);
        }
        let mut draft = self.apply_command(&before, &live.place, seat, command).await?;
        if let (Command::Moves(_, Some(note)), Some(player)) = (command, player) {
            draft.add_note(player, note);
        }
        let rated = match draft.position.outcome() {
            Some(_) => Box::pin(self.rater.rated(&before, &draft.entries, &draft.position)).await?,
            None => None,
        };
        let (entries, listing) = (draft.entries.len(), self.games.deadlines.summary(&draft.position, draft.next_lapse));
        let batch = matches!(command, Command::Moves(..) | Command::Autoplay(..)).then(|| (entries, draft.rejected()));
        // A tick is stored even if nothing was due, so that the timers stop finding the game.
        let is_relisted =
            matches!(command, Command::Tick { .. }) || listing != self.games.deadlines.summary(&before, None);
        draft.effects.extend(self.rater.effect_of_start(before.status(), &draft.position));
        draft.effects.extend(self.events.of_write(before.status(), &draft.position, player, self.games.clock.now()));
        let (mut append, position) = draft.into_append(is_relisted.then_some(listing), rated, &live.place);
        append.rules = before.game().about().version;
        let has_deadline = || before.game().origin.contest.is_some() || before.deadline(0).is_some();
        let bytes = if let Command::Tick { .. } | Command::Upgrade(_) = command { 0 } else { append.stored_bytes() };
        match command {
            // The limit must neither keep a player in a game, nor lose them one on time.
            Command::Tick { .. } | Command::Upgrade(_) | Command::Resign | Command::Expel | Command::Leave(_) => {
                charge_storage(bytes)
            }
            Command::Moves(_, None) if has_deadline() => charge_storage(bytes),
            Command::Moves(_, Some(_)) if has_deadline() => note::spend_storage_under_deadline(bytes)?,
            _ => spend_storage(bytes)?,
        }
        Ok(Prepared::Unstored(append, Unpublished { position, entries, bytes, batch }))
    }

    pub(super) fn publish(
        &self,
        live: &LiveGame,
        Unpublished { position, entries, batch, .. }: Unpublished,
    ) -> Written {
        let position = Arc::new(position);
        self.games.cache.publish(live, &position);
        self.counters.count(entries, &position);
        if entries > 0 && position.retired().iter().any(|&seat| position.turns().contains(seat)) {
            self.timer_is_due.notify_one();
        }
        Written::Done { position, batch }
    }

    async fn apply_command(
        &self,
        before: &Position,
        place: &Placement,
        seat: Option<Seat>,
        command: &Command,
    ) -> Result<Draft> {
        let mut draft = Draft::new(before.fork(), self.games.clock.now());
        if let Command::Hint(Some(plan)) | Command::Autoplay(_, Some(plan)) = command {
            draft.effects.push(Effect::Plan(plan.clone()));
        }
        let action = match command {
            Command::Moves(batch, _) | Command::Autoplay(batch, _) => {
                limits::reserve_and_offload(costs::snapshots(before, batch.len())).await?;
                let (batch, by) =
                    (batch.clone(), if let Command::Moves(..) = command { By::Player } else { By::Autoplay });
                let first =
                    if let [step] = &*batch.0 { scripts::first_request(before, seat, step, draft.at) } else { None };
                let play = move |access| draft.play_some(&batch, seat, by, access).map(|()| draft);
                return self.games.kinds.run_knowing(before.game(), Purpose::Play, first, play).await;
            }
            Command::Join(joiner) => return Box::pin(self.seat_player(draft, place, joiner)).await,
            Command::Upgrade(kind) => return Box::pin(self.replay_under(before, kind)).await,
            Command::AddBot => return Box::pin(self.seat_bots(draft, place, 1)).await,
            Command::Tick { expires_at, choice } => {
                let expires = expires_at.is_some_and(|version| before.version() <= version);
                return Box::pin(self.tick(draft, place, expires, choice.as_ref())).await;
            }
            Command::Resign | Command::Expel if before.game().plays_on() && before.turn().is_some() => {
                let seat = seat.filter(|seat| !before.retired().contains(seat)).ok_or(Refusal::SeatIsOut)?;
                let retire =
                    move |draft: &mut Draft, access| draft.record(Action::Retire, Some(seat), By::Player, access);
                return match command {
                    Command::Resign => Box::pin(self.run_rules(draft, retire)).await,
                    _ => Box::pin(self.forfeit(draft, seat, By::Player)).await,
                };
            }
            Command::Resign if seats::must_leave_open(before, place, seat) => {
                return seats::leave(draft, place, seat, None);
            }
            Command::Leave(wanted) => return seats::leave(draft, place, seat, *wanted),
            Command::Undo(count) => PlainAction::Undo(count.of(before.undoable_moves(seat))),
            Command::Redo(count) => PlainAction::Redo(count.of(before.redo_count())),
            Command::Resign | Command::Expel => PlainAction::Resign,
            Command::Hint(_) => PlainAction::Assist,
        };
        let target = match before.rewind(&action.into(), seat)? {
            Some(rewind) => Some(Box::pin(self.games.replayer(before.game()).target(before, rewind)).await?),
            None => None,
        };
        draft.record_plain(action, seat, By::Player, target)?;
        Ok(draft)
    }

    /// Runs `add` on a draft where the game's rules may run, as entries that start the game or play moves need.
    async fn run_rules(
        &self,
        mut draft: Draft,
        add: impl FnOnce(&mut Draft, RulesAccess) -> Result<(), Refusal> + Send + 'static,
    ) -> Result<Draft> {
        let game = draft.position.game().clone();
        self.games.kinds.run(&game, Purpose::Play, move |access| add(&mut draft, access).map(|()| draft)).await
    }
}
