//! Positions from stored entries and their snapshots.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use parking_lot::Mutex;

use super::position::Position;
use super::snapshot::{Damaged, SNAPSHOT_EVERY, Snapshot, unreadable};
use crate::engine::{Action, AnyState, Entry, Fault, Game, Refusal, RulesAccess, Version};

/// How many states a replay remembers: enough for the moves since a script's last snapshot, and those before it.
const KNOWN_STATES: usize = 16;

/// Why a stored history did not lead to a position.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayError {
    #[error(transparent)]
    Damaged(#[from] Damaged),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// The entries that [`Position::rebuild`] needs to reach `version`.
pub(crate) fn window_of(version: Version) -> RangeInclusive<Version> {
    // Never a snapshot at `version` alone, since the last move may be played again for its events.
    (version.saturating_sub(1) / SNAPSHOT_EVERY * SNAPSHOT_EVERY).max(1)..=version
}

/// Whether a rebuilt position needs the events of its last move, which no snapshot holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LastEvents {
    Needed,
    Unneeded,
}

/// The states that one replay of a script has lately passed, by the version that last changed each. The snapshot of
/// an undo or redo holds no state of its own, and needs one of these.
#[derive(Clone, Default)]
pub(crate) struct KnownStates(Arc<Mutex<VecDeque<KnownState>>>);

type KnownState = (Version, Box<dyn AnyState>);

impl KnownStates {
    fn get(&self, version: Version) -> Option<Box<dyn AnyState>> {
        self.0.lock().iter().find(|(known, _)| *known == version).map(|(_, state)| state.fork())
    }

    pub(crate) fn add(&self, position: &Position) {
        let Some(state) = position.state().filter(|_| position.game().is_scripted()) else { return };
        let version = position.progress.last_change();
        let mut known = self.0.lock();
        known.retain(|(other, _)| *other != version);
        known.truncate(KNOWN_STATES - 1);
        known.push_front((version, state.fork()));
    }

    /// The version that has to be rebuilt before a position can be made from this entry's snapshot.
    pub(crate) fn missing_for(&self, entry: &Entry) -> Option<Version> {
        let version = Snapshot::of(entry).ok().filter(|snapshot| !snapshot.has_state())?.progress.last_change();
        (version > 0 && version < entry.version && self.get(version).is_none()).then_some(version)
    }
}

/// Splits a window into the entry whose snapshot a rebuild starts from, if any, and the entries after that.
pub(crate) fn split_at_snapshot(window: &[Entry], events: LastEvents) -> (Option<&Entry>, &[Entry]) {
    let is_played_again = events == LastEvents::Needed && window.last().is_some_and(|last| !last.action.is_rewind());
    match window[..window.len() - usize::from(is_played_again)].iter().rposition(|entry| entry.snapshot.is_some()) {
        Some(index) => (Some(&window[index]), &window[index + 1..]),
        None => (None, window),
    }
}

impl Position {
    /// Rebuilds the position after the last of `window`, a run of entries that holds a snapshot or version 1.
    pub(crate) fn rebuild(
        game: &Arc<Game>,
        window: &[Entry],
        events: LastEvents,
        known: &KnownStates,
        access: RulesAccess,
    ) -> Result<Self, ReplayError> {
        let (start, rest) = split_at_snapshot(window, events);
        let mut position = match start {
            Some(entry) => Self::from_snapshot(game, entry, known, access)?,
            None => Self::new(game.clone(), access)?,
        };
        known.add(&position);
        position.replay(rest, known, access, |_, _| ())?;
        Ok(position)
    }

    /// Rebuilds a position without running the rules, and so with no state, and an outcome only if a snapshot has one.
    pub(crate) fn outline(game: &Arc<Game>, window: &[Entry]) -> Result<Self, Damaged> {
        let (start, rest) = split_at_snapshot(window, LastEvents::Unneeded);
        let mut position = Self::unstarted(game.clone());
        if let Some(entry) = start {
            position.progress = Snapshot::of(entry)?.progress;
        }
        rest.iter().for_each(|entry| position.progress.follow(entry, entry.version, game.origin.creator));
        if let Some(last) = window.last() {
            (position.version, position.updated_at) = (last.version, last.at);
        }
        Ok(position)
    }

    /// Reads the final position of a script's game from the last entry of `window`, if that holds it. No rules run.
    pub(crate) fn stored_end(game: &Arc<Game>, window: &[Entry]) -> Result<Option<Self>, Damaged> {
        let Some((last, snapshot)) = window.last().and_then(|last| Some((last, Snapshot::of(last).ok()?))) else {
            return Ok(None);
        };
        snapshot.is_final.then(|| Self::from_final(game, last, snapshot)).transpose()
    }

    fn without_state(game: &Arc<Game>, entry: &Entry, snapshot: &mut Snapshot) -> Self {
        let progress = std::mem::take(&mut snapshot.progress);
        Self { version: entry.version, updated_at: entry.at, progress, ..Self::unstarted(game.clone()) }
    }

    fn from_final(game: &Arc<Game>, entry: &Entry, mut snapshot: Snapshot) -> Result<Self, Damaged> {
        let mut end = Self::without_state(game, entry, &mut snapshot);
        end.resigner = entry.seat.filter(|_| entry.action == Action::Resign);
        if end.occupants().count() >= game.seats() {
            let state = snapshot.state().and_then(|saved| game.setup.clone().restore_final(&saved));
            end.state = Some(state.ok_or_else(|| unreadable(entry))?);
        }
        Ok(end)
    }

    fn from_snapshot(
        game: &Arc<Game>,
        entry: &Entry,
        known: &KnownStates,
        access: RulesAccess,
    ) -> Result<Self, ReplayError> {
        let mut snapshot = Snapshot::of(entry)?;
        if snapshot.is_final {
            return Ok(Self::from_final(game, entry, snapshot)?);
        }
        let mut position = Self::without_state(game, entry, &mut snapshot);
        if position.occupants().count() < game.seats() {
            return Ok(position);
        }
        let (setup, last_change) = (game.setup.clone(), position.progress.last_change());
        let state = match snapshot.state() {
            Some(saved) => setup.restore(&saved, access)?,
            None if snapshot.has_state() || !game.is_scripted() => None,
            None => match known.get(last_change) {
                None if last_change == 0 => Some(setup.start(&mut game.chance(0), position.dealt_at(), access)?),
                known => known,
            },
        };
        position.state = Some(state.ok_or_else(|| unreadable(entry))?);
        Ok(position)
    }

    /// Steps through stored entries, and shows `visit` the position after each. `known` has to hold what the snapshot of
    /// each undo or redo among them is missing.
    pub(crate) fn replay(
        &mut self,
        entries: &[Entry],
        known: &KnownStates,
        access: RulesAccess,
        mut visit: impl FnMut(&Entry, &Self),
    ) -> Result<(), ReplayError> {
        for run in Entry::runs_of_moves(entries) {
            self.expect(run.iter().map_while(Entry::step));
            run.iter().try_for_each(|entry| self.replay_entry(entry, known, access).map(|()| visit(entry, self)))?;
        }
        Ok(())
    }

    fn replay_entry(&mut self, entry: &Entry, known: &KnownStates, access: RulesAccess) -> Result<(), ReplayError> {
        if entry.version != self.version + 1 {
            return Err(Damaged(format!("version {} is missing", self.version + 1)).into());
        }
        if entry.action.is_rewind() {
            *self = Self::from_snapshot(self.game(), entry, known, access)?;
        } else {
            self.apply(entry, None, access).map_err(|refusal| match refusal {
                Refusal::Fault(fault) => ReplayError::Fault(fault),
                refusal => Damaged(format!("version {}: {refusal}", entry.version)).into(),
            })?;
            // Rules in Rust cannot change under a stored game.
            if self.game().is_scripted() {
                self.check_snapshot(entry)?;
            }
        }
        known.add(self);
        Ok(())
    }

    /// Checks that the entry which led to this position has the right snapshot, and has one if one is due.
    pub(crate) fn check_snapshot(&self, entry: &Entry) -> Result<(), Damaged> {
        let is_same = |snapshot: Snapshot| {
            snapshot.progress == self.progress
                && match (snapshot.state(), self.state()) {
                    (Some(saved), Some(own)) if snapshot.is_final => {
                        let stored = self.game().setup.clone().restore_final(&saved);
                        stored.is_some_and(|stored| stored.save_final() == own.save_final())
                    }
                    (Some(saved), Some(own)) => *saved == own.save(),
                    (_, own) => !snapshot.has_state() && (own.is_none() || self.game().is_scripted()),
                }
        };
        let holds = match entry.snapshot {
            Some(_) => Snapshot::of(entry).is_ok_and(is_same),
            None => !entry.action.is_rewind() && !entry.version.is_multiple_of(SNAPSHOT_EVERY),
        };
        let differs = || Damaged(format!("the snapshot at version {} is not what the moves lead to", entry.version));
        holds.then_some(()).ok_or_else(differs)
    }
}
