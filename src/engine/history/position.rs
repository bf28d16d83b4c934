//! A game at one version, and how each kind of entry changes it.

use std::sync::Arc;

use super::entry::MAX_ENTRIES;
use super::progress::Progress;
use super::snapshot::{SCRIPT_SNAPSHOT_EVERY, SNAPSHOT_EVERY, Snapshot};
use super::table::Table;
use crate::engine::{
    Action, AnyState, By, Chance, Context, Entry, Fault, Game, Help, NextMove, NotPlayed, Outcome, PlainAction,
    PlayerId, Refusal, RulesAccess, Seat, Seats, Timestamp, Version,
};

/// The step of the chance for a game's first retirement, which no number of moves reaches.
const RETIREMENT_STEPS: u64 = 1 << 32;

/// A game as it stands at one version. Its size does not grow with the history.
pub(crate) struct Position {
    pub(super) game: Arc<Game>,
    pub(super) version: Version,
    pub(super) updated_at: Timestamp,
    pub(super) progress: Progress,
    /// The rules' own state; `None` until every seat is taken, and in a [`Position::outline`].
    pub(super) state: Option<Box<dyn AnyState>>,
    /// The seat that resigned. Snapshots leave it out, since the game's last entry has it.
    pub(super) resigner: Option<Seat>,
}

impl Position {
    /// Makes a game's position at version 0.
    pub(crate) fn new(game: Arc<Game>, access: RulesAccess) -> Result<Self, Fault> {
        let mut position = Self::unstarted(game);
        position.start_if_full(1, 0, position.updated_at, access)?;
        Ok(position)
    }

    pub(super) fn unstarted(game: Arc<Game>) -> Self {
        let (updated_at, progress) = (game.origin.created_at, Progress::default());
        Self { game, version: 0, updated_at, progress, state: None, resigner: None }
    }

    /// Copies the position to play on from it, without the last move's events.
    pub(crate) fn fork(&self) -> Self {
        let state = self.state().map(AnyState::fork);
        Self { game: self.game.clone(), progress: self.progress.clone(), state, ..*self }
    }

    /// Announces the moves that will be recorded or replayed next, each with its seat.
    pub(crate) fn expect(&mut self, mut moves: impl Iterator<Item = NextMove>) {
        if let Some(state) = &mut self.state {
            state.expect(&mut moves);
        }
    }

    /// Applies a new entry and gives it its version and snapshot, or refuses it and changes nothing. An undo or redo
    /// needs the position that its [`Rewind`] leads to as `target`.
    pub(crate) fn record(
        &mut self,
        mut entry: Entry,
        target: Option<Self>,
        access: RulesAccess,
    ) -> Result<Entry, Refusal> {
        // The history's times never run backwards, even if the clock does.
        entry.at = entry.at.max(self.updated_at);
        self.apply(&entry, target, access)?;
        Ok(Entry { version: self.version, snapshot: self.snapshot_after(&entry.action), ..entry })
    }

    /// Records an action that calls no script, in the way of [`Position::record`].
    #[expect(clippy::disallowed_methods, reason = "only a move, a join or a retirement uses the access")]
    pub(crate) fn record_plain(
        &mut self,
        action: PlainAction,
        seat: Option<Seat>,
        by: By,
        at: Timestamp,
        target: Option<Self>,
    ) -> Result<Entry, Refusal> {
        self.record(Entry::new(action.into(), seat, by, at), target, RulesAccess::unchecked())
    }

    fn snapshot_after(&self, action: &Action) -> Option<Box<[u8]>> {
        let is_due = action.is_rewind() || self.version.is_multiple_of(SNAPSHOT_EVERY);
        let with_state =
            || Some(Snapshot::new(self.progress.clone(), self.state().map(AnyState::save)).deflated().write());
        match action {
            _ if !self.game.is_scripted() => is_due.then(|| self.snapshot()),
            _ if self.outcome().is_some() => Some(self.final_snapshot()),
            Action::Move(_) if is_due || self.move_count().is_multiple_of(SCRIPT_SNAPSHOT_EVERY) => with_state(),
            Action::Retire => with_state(),
            _ => is_due.then(|| Snapshot::new(self.progress.clone(), None).write()),
        }
    }

    pub(crate) fn snapshot(&self) -> Box<[u8]> {
        Snapshot::new(self.progress.clone(), self.state().map(AnyState::save)).write()
    }

    /// The snapshot of a script's finished game, from which it can be shown without its rules.
    pub(crate) fn final_snapshot(&self) -> Box<[u8]> {
        let mut snapshot = Snapshot::new(self.progress.clone(), self.state().and_then(AnyState::save_final));
        snapshot.is_final = true;
        snapshot.deflated().write()
    }

    /// Refuses an action that the game would refuse from anyone, whatever the rules say.
    pub(crate) fn check_open(&self, action: &Action) -> Result<(), Refusal> {
        if self.outcome().is_some() {
            return Err(Refusal::Finished);
        }
        if self.version >= MAX_ENTRIES
            && !matches!(action, Action::Resign | Action::Retire | Action::Abandon | Action::TimeUp | Action::Pause(_))
        {
            return Err(Refusal::LogFull);
        }
        Ok(())
    }

    pub(super) fn apply(&mut self, entry: &Entry, target: Option<Self>, access: RulesAccess) -> Result<(), Refusal> {
        self.check_open(&entry.action)?;
        let turns = (self.table().is_some() || entry.action == Action::Retire).then(|| self.turns());
        match &entry.action {
            Action::Move(step) => self.play(step, entry, access)?,
            Action::Undo(_) | Action::Redo(_) => {
                self.jump_to(target.expect("an undo or redo comes with its target"), entry)?
            }
            Action::Join(_) | Action::JoinAndReseat(..) if self.state.is_some() => return Err(Refusal::RoomFull),
            Action::Join(_) | Action::JoinAndReseat(..) => {
                self.start_if_full(self.progress.seats_taken() + 1, self.version + 1, entry.at, access)?
            }
            Action::Leave => self.free_seat(entry.seat)?,
            Action::Assist | Action::Pause(_) => {}
            Action::Resign => self.resign(entry.seat)?,
            Action::Retire => self.retire(entry, access)?,
            Action::Abandon => self.progress.outcome = Some(Outcome::Abandoned),
            Action::TimeUp => self.progress.outcome = Some(Outcome::TimeUp),
        }
        if let Some(state) = self.state.as_mut().filter(|_| !matches!(entry.action, Action::Move(_) | Action::Retire)) {
            state.forget_events();
        }
        self.version += 1;
        if let Some(turns) = turns {
            self.follow_at_table(entry, turns);
        }
        self.progress.follow(entry, self.version, self.game.origin.creator);
        self.updated_at = entry.at;
        Ok(())
    }

    /// Updates the clocks and the limit on undo for an entry, before which the seats `before` were on turn.
    fn follow_at_table(&mut self, entry: &Entry, before: Seats) {
        let (after, is_move) = (self.turns(), matches!(entry.action, Action::Move(_)));
        let can_be_undone = entry.by == By::Player
            && before == after
            && after.single().is_some()
            && self.state().is_some_and(|state| !state.drew_chance());
        let floor = (self.version, self.move_count() + u32::from(is_move));
        let increment = self.game.setup.bank_and_increment().map_or(0, |(_, increment)| increment.as_millis() as i64);
        let Some(table) = &mut self.progress.table else { return };
        table.follow(entry, self.version, (before, after), increment);
        if is_move && !can_be_undone || entry.action == Action::Retire {
            table.undo_floor = floor;
        }
    }

    fn play(&mut self, step: &str, entry: &Entry, access: RulesAccess) -> Result<(), Refusal> {
        let first = self.turn().ok_or(Refusal::Waiting)?;
        let seat = entry.seat.filter(|&seat| self.turns().contains(seat)).ok_or(Refusal::NotYourTurn(first))?;
        if entry.by != By::Bot && self.retired().contains(&seat) {
            return Err(Refusal::SeatIsOut);
        }
        let context = self.context(seat, entry.at);
        let state = self.state.as_mut().ok_or(Refusal::Waiting)?;
        state.play(step, context, access).map_err(|not_played| match not_played {
            NotPlayed::Illegal(reason) => Refusal::Illegal { reason, legal_moves: state.legal_moves(seat) },
            NotPlayed::Fault(fault) => fault.into(),
        })?;
        self.progress.outcome = state.outcome();
        Ok(())
    }

    /// Takes a seat out of the game, which ends if that leaves only one seat, or only bots.
    fn retire(&mut self, entry: &Entry, access: RulesAccess) -> Result<(), Refusal> {
        let seat = entry.seat.filter(|seat| !self.retired().contains(seat)).ok_or(Refusal::SeatIsOut)?;
        let retired: Seats = self.retired().iter().copied().chain([seat]).collect();
        let others: Vec<_> = self.occupants().enumerate().filter(|&(other, _)| !retired.contains(other)).collect();
        // A step of its own, so that what it draws says nothing of the next move's chance.
        let chance = Chance::new(self.game.origin.seed.0, RETIREMENT_STEPS + self.retired().len() as u64);
        let context = Context { chance, retired, ..self.context(seat, entry.at) };
        let state = self.state.as_mut().ok_or(Refusal::Waiting)?;
        self.progress.outcome = if others.len() < 2 || others.iter().all(|(_, player)| player.is_none()) {
            state.forget_events();
            Some(Outcome::Resigned)
        } else {
            state.retire(context, access)?;
            state.outcome()
        };
        // The stored snapshots of an earlier edition have no table, so such a game gets one only when it needs it.
        self.progress
            .table
            .get_or_insert_with(|| Table::new(self.game.seats(), None, self.updated_at, self.version).into());
        Ok(())
    }

    fn free_seat(&mut self, seat: Option<Seat>) -> Result<(), Refusal> {
        if self.state.is_some() {
            return Err(Refusal::Started);
        }
        let seat = seat.filter(|&seat| seat < self.progress.seats_taken()).ok_or(Refusal::SeatIsOut)?;
        if self.occupants().enumerate().all(|(other, player)| other == seat || player.is_none()) {
            self.progress.outcome = Some(Outcome::Abandoned);
        }
        Ok(())
    }

    /// Deals the game if `seats_taken` are all, as the entry at `version` and the time `at` does.
    fn start_if_full(
        &mut self,
        seats_taken: usize,
        version: Version,
        at: Timestamp,
        access: RulesAccess,
    ) -> Result<(), Fault> {
        if seats_taken == self.game.seats() {
            let state = self.game.setup.clone().start(&mut self.game.chance(0), at, access)?;
            let bank = state.time_limit().or(self.game.setup.bank_and_increment().map(|(bank, _)| bank));
            if self.game.about().is_timed && (seats_taken > 1 || bank.is_some()) {
                self.progress.table = Some(Table::new(seats_taken, bank, at, version).into());
            }
            self.progress.outcome = state.outcome();
            self.state = Some(state);
        }
        Ok(())
    }

    fn resign(&mut self, seat: Option<Seat>) -> Result<(), Refusal> {
        self.progress.outcome = Some(match &mut self.state {
            Some(state) => seat.and_then(|seat| state.resign(seat)).ok_or(Refusal::SeatIsOut)?,
            None => Outcome::Abandoned,
        });
        self.resigner = seat;
        Ok(())
    }

    pub(crate) fn game(&self) -> &Arc<Game> {
        &self.game
    }

    pub(crate) fn state(&self) -> Option<&(dyn AnyState + 'static)> {
        self.state.as_deref()
    }

    pub(crate) fn version(&self) -> Version {
        self.version
    }

    pub(crate) fn updated_at(&self) -> Timestamp {
        self.updated_at
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.progress.outcome
    }

    pub(crate) fn resigner(&self) -> Option<Seat> {
        self.resigner
    }

    pub(crate) fn move_count(&self) -> u32 {
        self.progress.undo_index.length()
    }

    pub(crate) fn undo_count(&self) -> u32 {
        self.progress.undo_count
    }

    /// How many undone moves could be played again.
    pub(crate) fn redo_count(&self) -> u32 {
        self.progress.redo_end.map_or(0, |(_, length)| length - self.move_count())
    }

    pub(crate) fn help(&self) -> Help {
        Help { undone: self.progress.undo_count > 0, assisted: self.progress.assisted }
    }

    /// Who sits in each seat that is taken; `None` is a server bot.
    pub(crate) fn occupants(&self) -> impl Iterator<Item = Option<PlayerId>> {
        self.progress.occupants(self.game.origin.creator)
    }
}

// A state may hold secrets, which must not reach a log.
impl std::fmt::Debug for Position {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "game {} at version {}", self.game.origin.id, self.version)
    }
}
