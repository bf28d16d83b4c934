//! A game at one version, and how each kind of entry changes it.

use std::sync::Arc;

use super::entry::MAX_ENTRIES;
use super::progress::Progress;
use super::snapshot::{SCRIPT_SNAPSHOT_EVERY, SNAPSHOT_EVERY, Snapshot};
use crate::engine::{
    Action, AnyState, By, Entry, Fault, Game, Help, MoveText, NotPlayed, Outcome, PlainAction, PlayerId, Refusal,
    RulesAccess, Seat, Timestamp, Version,
};

/// Where an undo or redo leads: to the first `length` of the moves in effect at version `from`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rewind {
    pub(crate) from: Version,
    pub(crate) length: u32,
}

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
        position.start_if_full(1, access)?;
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
    pub(crate) fn expect(&mut self, mut moves: impl Iterator<Item = (Seat, MoveText)>) {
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
    #[expect(clippy::disallowed_methods, reason = "only a move or a join uses the access")]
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
        match action {
            _ if !self.game.is_scripted() => is_due.then(|| self.snapshot()),
            _ if self.outcome().is_some() => Some(self.final_snapshot()),
            Action::Move(_) if is_due || self.move_count().is_multiple_of(SCRIPT_SNAPSHOT_EVERY) => {
                Some(Snapshot::new(self.progress.clone(), self.state().map(AnyState::save)).deflated().write())
            }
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

    /// Checks an undo or redo, and says where it leads. Any other action leads nowhere.
    pub(crate) fn rewind(&self, action: &Action) -> Result<Option<Rewind>, Refusal> {
        let (moves, undone) = (self.move_count(), self.redo_count());
        let rewind = match *action {
            Action::Undo(count) if (1..=moves).contains(&count) => {
                Ok(Rewind { from: self.version, length: moves - count })
            }
            Action::Undo(_) => Err(Refusal::NothingToUndo(moves)),
            Action::Redo(count) => match self.progress.redo_end {
                Some((from, _)) if (1..=undone).contains(&count) => Ok(Rewind { from, length: moves + count }),
                _ => Err(Refusal::NothingToRedo(undone)),
            },
            _ => return Ok(None),
        };
        self.check_open(action)?;
        if !self.game.has_undo() {
            return Err(Refusal::UndoNotAllowed);
        }
        rewind.map(Some)
    }

    /// The next version to look at on the way to `rewind`, or `None` once this position is it.
    pub(crate) fn toward(&self, rewind: Rewind) -> Option<Version> {
        self.progress.undo_index.toward(rewind.length)
    }

    /// Refuses an action that the game would refuse from anyone, whatever the rules say.
    pub(crate) fn check_open(&self, action: &Action) -> Result<(), Refusal> {
        if self.outcome().is_some() {
            return Err(Refusal::Finished);
        }
        if self.version >= MAX_ENTRIES && !matches!(action, Action::Resign | Action::Abandon) {
            return Err(Refusal::LogFull);
        }
        Ok(())
    }

    pub(super) fn apply(&mut self, entry: &Entry, target: Option<Self>, access: RulesAccess) -> Result<(), Refusal> {
        self.check_open(&entry.action)?;
        match &entry.action {
            Action::Move(step) => self.play(step, entry.seat, access)?,
            Action::Undo(_) | Action::Redo(_) => self.jump_to(target.expect("an undo or redo comes with its target")),
            Action::Join(_) | Action::JoinAndReseat(..) if self.state.is_some() => return Err(Refusal::RoomFull),
            Action::Join(_) | Action::JoinAndReseat(..) => {
                self.start_if_full(self.progress.seats_taken() + 1, access)?
            }
            Action::Leave => self.free_seat(entry.seat)?,
            Action::Assist => {}
            Action::Resign => self.resign(entry.seat)?,
            Action::Abandon => self.progress.outcome = Some(Outcome::Abandoned),
        }
        if let Some(state) = self.state.as_mut().filter(|_| !matches!(entry.action, Action::Move(_))) {
            state.forget_events();
        }
        self.version += 1;
        self.progress.follow(entry, self.version, self.game.origin.creator);
        self.updated_at = entry.at;
        Ok(())
    }

    fn play(&mut self, step: &str, seat: Option<Seat>, access: RulesAccess) -> Result<(), Refusal> {
        let mut chance = self.game.chance(self.move_count() + 1);
        let state = self.state.as_mut().ok_or(Refusal::Waiting)?;
        if seat != Some(state.turn()) {
            return Err(Refusal::NotYourTurn(state.turn()));
        }
        state.play(step, &mut chance, access).map_err(|not_played| match not_played {
            NotPlayed::Illegal(reason) => Refusal::Illegal { reason, legal_moves: state.legal_moves() },
            NotPlayed::Fault(fault) => fault.into(),
        })?;
        self.progress.outcome = state.outcome();
        Ok(())
    }

    fn jump_to(&mut self, target: Self) {
        if target.move_count() < self.move_count() {
            self.progress.redo_end.get_or_insert((self.version, self.progress.undo_index.length()));
            self.progress.undo_count += 1;
        }
        self.progress.undo_index = target.progress.undo_index;
        self.state = target.state;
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

    fn start_if_full(&mut self, seats_taken: usize, access: RulesAccess) -> Result<(), Fault> {
        if seats_taken == self.game.seats() {
            let state = self.game.setup.clone().start(&mut self.game.chance(0), access)?;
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
