//! A game at one version, and how each kind of entry changes it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::entry::MAX_ENTRIES;
use super::undo_index::UndoIndex;
use crate::engine::{
    Action, AnyState, By, Entry, Fault, Game, Help, NotPlayed, Outcome, PlayerId, Refusal, Seat, Timestamp, Version,
};

/// Every entry whose version is a multiple of this carries a snapshot. Stored games rely on it.
pub(crate) const SNAPSHOT_EVERY: Version = 64;

/// A stored history that cannot be replayed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Damaged(pub(crate) String);

/// Why a stored history did not lead to a position.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayError {
    #[error(transparent)]
    Damaged(#[from] Damaged),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// Where an undo or redo leads: to the first `length` of the moves in effect at version `from`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rewind {
    pub(crate) from: Version,
    pub(crate) length: u32,
}

/// What the engine tracks beside the game's own state. Snapshots store it field by field.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Progress {
    undo_index: UndoIndex,
    /// The last version at which every move that can be redone was in effect, and their number then.
    redo_end: Option<(Version, u32)>,
    undo_count: u32,
    assisted: bool,
    /// The seats after the creator's; `None` is a server bot.
    joined: Vec<Option<PlayerId>>,
    outcome: Option<Outcome>,
}

/// A game as it stands at one version. Its size does not grow with the history.
pub(crate) struct Position {
    game: Arc<Game>,
    version: Version,
    updated_at: Timestamp,
    progress: Progress,
    /// `None` until every seat is taken.
    state: Option<Box<dyn AnyState>>,
    /// A snapshot ends with a 1 if so.
    has_creator_left: bool,
    /// No snapshot needs it, since a game's last entry is always played again.
    resigner: Option<Seat>,
    /// One bit for each seat that has moved since the snapshot that this was rebuilt from.
    movers: u16,
}

/// The entries that [`Position::rebuild`] needs to reach `version`.
pub(crate) fn window_of(version: Version) -> RangeInclusive<Version> {
    // Never a snapshot at `version` alone, since the last move is played again for its events.
    (version.saturating_sub(1) / SNAPSHOT_EVERY * SNAPSHOT_EVERY).max(1)..=version
}

impl Position {
    /// Version 0.
    pub(crate) fn new(game: Arc<Game>) -> Result<Self, Fault> {
        let updated_at = game.origin.created_at;
        let mut position = Self {
            game,
            version: 0,
            updated_at,
            progress: Progress::default(),
            state: None,
            has_creator_left: false,
            resigner: None,
            movers: 0,
        };
        position.start_if_full()?;
        Ok(position)
    }

    /// The position after the last of `window`, a run of entries that holds a snapshot or version 1.
    pub(crate) fn rebuild(game: &Arc<Game>, window: &[Entry]) -> Result<Self, ReplayError> {
        let earlier = &window[..window.len().saturating_sub(1)];
        let (mut position, rest) = match earlier.iter().rposition(|entry| entry.snapshot.is_some()) {
            Some(index) => (Self::from_snapshot(game, &window[index])?, &window[index + 1..]),
            None => (Self::new(game.clone())?, window),
        };
        rest.iter().try_for_each(|entry| position.replay(entry))?;
        Ok(position)
    }

    fn from_snapshot(game: &Arc<Game>, entry: &Entry) -> Result<Self, ReplayError> {
        let unreadable = || Damaged(format!("the snapshot at version {} cannot be read", entry.version));
        let saved = entry.snapshot.as_deref().ok_or_else(unreadable)?;
        let ((progress, saved_state), ending): ((Progress, Option<&[u8]>), _) =
            postcard::take_from_bytes(saved).map_err(|_| unreadable())?;
        let state = match saved_state {
            Some(saved) => Some(game.setup.clone().restore(saved)?.ok_or_else(unreadable)?),
            None => None,
        };
        Ok(Self {
            game: game.clone(),
            version: entry.version,
            updated_at: entry.at,
            progress,
            state,
            has_creator_left: ending == [1],
            resigner: None,
            movers: 0,
        })
    }

    /// A copy to play on, without the last move's events.
    pub(crate) fn fork(&self) -> Self {
        let state = self.state().map(AnyState::fork);
        Self { game: self.game.clone(), progress: self.progress.clone(), state, ..*self }
    }

    /// Steps through a stored entry.
    pub(crate) fn replay(&mut self, entry: &Entry) -> Result<(), ReplayError> {
        if entry.version != self.version + 1 {
            return Err(Damaged(format!("version {} is missing", self.version + 1)).into());
        }
        if matches!(entry.action, Action::Undo(_) | Action::Redo(_)) {
            *self = Self::from_snapshot(&self.game, entry)?;
            return Ok(());
        }
        self.apply(entry, None).map_err(|refusal| match refusal {
            Refusal::Fault(fault) => fault.into(),
            refusal => Damaged(format!("version {}: {refusal}", entry.version)).into(),
        })
    }

    /// Does something new, or refuses and stays as it was. An undo or redo needs the position that
    /// its [`Rewind`] leads to as `target`.
    pub(crate) fn record(&mut self, mut entry: Entry, target: Option<Self>) -> Result<Entry, Refusal> {
        // The history's times never run backwards, even if the clock does.
        entry.at = entry.at.max(self.updated_at);
        let has_jumped = target.is_some();
        self.apply(&entry, target)?;
        let snapshot = (has_jumped || self.version.is_multiple_of(SNAPSHOT_EVERY)).then(|| self.snapshot());
        Ok(Entry { version: self.version, snapshot, ..entry })
    }

    pub(crate) fn snapshot(&self) -> Box<[u8]> {
        let parts = (&self.progress, self.state().map(AnyState::save));
        let mut snapshot = postcard::to_stdvec(&parts).expect("plain numbers can be serialised");
        snapshot.extend(self.has_creator_left.then_some(1));
        snapshot.into()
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

    fn apply(&mut self, entry: &Entry, target: Option<Self>) -> Result<(), Refusal> {
        self.check_open(&entry.action)?;
        match &entry.action {
            Action::Move(step) => self.play(step, entry)?,
            Action::Undo(_) | Action::Redo(_) => self.jump_to(target.expect("an undo or redo comes with its target")),
            Action::Join(player) => self.seat(*player)?,
            Action::Leave => self.free_seat(entry.seat)?,
            Action::Assist => self.progress.assisted = true,
            Action::Resign => self.resign(entry.seat)?,
            Action::Abandon => self.progress.outcome = Some(Outcome::Abandoned),
        }
        if let Some(state) = self.state.as_mut().filter(|_| !matches!(entry.action, Action::Move(_))) {
            state.forget_events();
        }
        self.version += 1;
        self.updated_at = entry.at;
        Ok(())
    }

    fn play(&mut self, step: &str, entry: &Entry) -> Result<(), Refusal> {
        let mut chance = self.game.chance(self.move_count() + 1);
        let state = self.state.as_mut().ok_or(Refusal::Waiting)?;
        if entry.seat != Some(state.turn()) {
            return Err(Refusal::NotYourTurn(state.turn()));
        }
        state.play(step, &mut chance).map_err(|not_played| match not_played {
            NotPlayed::Illegal(reason) => Refusal::Illegal { reason, legal_moves: state.legal_moves() },
            NotPlayed::Fault(fault) => fault.into(),
        })?;
        self.progress.outcome = state.outcome();
        self.progress.undo_index.push(self.version + 1);
        self.movers |= entry.seat.map_or(0, |seat| 1 << seat);
        self.progress.redo_end = None;
        self.progress.assisted |= entry.by == By::Autoplay;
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

    fn seat(&mut self, player: Option<PlayerId>) -> Result<(), Refusal> {
        if self.state.is_some() {
            return Err(Refusal::RoomFull);
        }
        self.progress.joined.push(player);
        Ok(self.start_if_full().inspect_err(|_| _ = self.progress.joined.pop())?)
    }

    fn free_seat(&mut self, seat: Option<Seat>) -> Result<(), Refusal> {
        if self.state.is_some() {
            return Err(Refusal::Started);
        }
        let seat = seat.filter(|&seat| seat < self.occupants().count()).ok_or(Refusal::SeatIsOut)?;
        match seat.checked_sub(usize::from(!self.has_creator_left)) {
            Some(index) => _ = self.progress.joined.remove(index),
            None => self.has_creator_left = true,
        }
        if self.occupants().flatten().count() == 0 {
            self.progress.outcome = Some(Outcome::Abandoned);
        }
        Ok(())
    }

    fn start_if_full(&mut self) -> Result<(), Fault> {
        if self.occupants().count() == self.game.seats() {
            let state = self.game.setup.clone().start(&mut self.game.chance(0))?;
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

    /// Taken to be so in a game that is past its first snapshot, which does not say who has moved.
    pub(crate) fn has_every_seat_moved(&self) -> bool {
        self.version > SNAPSHOT_EVERY || self.movers.count_ones() as usize == self.game.seats()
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
        let creator = (!self.has_creator_left).then_some(Some(self.game.origin.creator));
        creator.into_iter().chain(self.progress.joined.iter().copied())
    }
}

// A state may hold secrets, which must not reach a log.
impl std::fmt::Debug for Position {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "game {} at version {}", self.game.origin.id, self.version)
    }
}
