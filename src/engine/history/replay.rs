//! Playing a whole history again, for checks.

use std::sync::Arc;

use crate::engine::{
    Action, By, Entry, Fault, Game, KnownStates, LastEvents, NextMove, Position, Refusal, ReplayError, Rewind,
    RulesAccess, Seat, Version, split_at_snapshot, window_of,
};

/// A game played from its start with its whole history in memory, trusting no stored snapshot.
pub(crate) struct Replay<Access = RulesAccess> {
    entries: Vec<Entry>,
    now: Position,
    known: KnownStates,
    access: Access,
}

impl<Access> Replay<Access> {
    pub(crate) fn now(&self) -> &Position {
        &self.now
    }

    /// Exchanges the replay's access to the rules. With `()` it can wait, and go on in another job.
    pub(crate) fn with_access<Other>(self, access: Other) -> Replay<Other> {
        Replay { entries: self.entries, now: self.now, known: self.known, access }
    }
}

impl Replay {
    pub(crate) fn new(game: Arc<Game>, access: RulesAccess) -> Result<Self, Fault> {
        Ok(Self { entries: Vec::new(), now: Position::new(game, access)?, known: KnownStates::default(), access })
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(crate) fn perform(&mut self, entry: Entry) -> Result<&Entry, Refusal> {
        let target = self.now.rewind(&entry.action, entry.seat)?.map(|rewind| self.target_of(rewind)).transpose()?;
        let entry = self.now.record(entry, target, self.access)?;
        Ok(self.entries.push_mut(entry))
    }

    /// Announces the moves that will be performed next, each with its seat.
    pub(crate) fn expect(&mut self, moves: impl Iterator<Item = NextMove>) {
        self.now.expect(moves);
    }

    fn target_of(&self, rewind: Rewind) -> Result<Position, Fault> {
        let mut version = rewind.from;
        let outline_at = |version| Position::outline(self.now.game(), self.window(version)).map_err(unrepeatable);
        while let Some(earlier) = outline_at(version)?.toward(rewind) {
            version = earlier;
        }
        self.rebuild(version, LastEvents::Unneeded).map_err(unrepeatable)
    }

    /// Performs an entry from a history, after checking that the server could have recorded it so.
    pub(crate) fn perform_recorded(&mut self, entry: Entry) -> Result<&Entry, String> {
        self.now.check_recorded(&entry)?;
        self.perform(entry).map_err(|refusal| refusal.to_string())
    }

    pub(crate) fn position_at(&self, version: Version) -> Result<Position, Fault> {
        self.rebuild(version, LastEvents::Needed).map_err(unrepeatable)
    }

    fn window(&self, version: Version) -> &[Entry] {
        &self.entries[*window_of(version).start() as usize - 1..version as usize]
    }

    fn rebuild(&self, version: Version, events: LastEvents) -> Result<Position, ReplayError> {
        let window = self.window(version);
        if let Some(earlier) = split_at_snapshot(window, events).0.and_then(|entry| self.known.missing_for(entry)) {
            self.rebuild(earlier, LastEvents::Unneeded)?;
        }
        Position::rebuild(self.now.game(), window, events, &self.known, self.access)
    }
}

fn unrepeatable(error: impl std::fmt::Display) -> Fault {
    Fault::new(format!("what was just played cannot be played again: {error}"))
}

impl Position {
    /// Whether one more join fills the table, and `order` names each of its seats once.
    fn is_order_of_all_seats(&self, order: &[Seat]) -> bool {
        let seats = self.game().seats();
        self.occupants().count() + 1 == seats && order.len() == seats && (0..seats).all(|seat| order.contains(&seat))
    }

    /// Refuses an entry from a history that the server could not have recorded at this position.
    pub(crate) fn check_recorded(&self, entry: &Entry) -> Result<(), String> {
        if entry.at < self.updated_at() {
            return Err("its time is before that of the entry before it".into());
        }
        let occupant = entry.seat.and_then(|seat| self.occupants().nth(seat));
        let (game, is_retired) = (self.game(), entry.seat.is_some_and(|seat| self.retired().contains(&seat)));
        let is_played_by_server = occupant == Some(None) || is_retired;
        let is_late = |seat| self.deadline(seat).is_some_and(|deadline| deadline <= entry.at);
        let is_plausible = match (&entry.action, entry.by) {
            (Action::Abandon, by) => by == By::Timeout && entry.seat.is_none(),
            (Action::JoinAndReseat(_, order), _) if !self.is_order_of_all_seats(order) => false,
            (Action::Join(player) | Action::JoinAndReseat(player, _), by) => {
                by == if player.is_some() { By::Player } else { By::Bot }
                    && entry.seat == Some(self.occupants().count())
            }
            (Action::Leave, by) => matches!(by, By::Player | By::Timeout) && occupant.is_some(),
            (Action::TimeUp, by) => by == By::Timeout && entry.seat.is_none() && game.seats() == 1 && is_late(0),
            (&Action::Pause(milliseconds), by) => {
                let fits = (1..=entry.at.0.saturating_sub(self.updated_at().0) as u64).contains(&milliseconds);
                by == By::Timeout && entry.seat.is_none() && fits && self.end_of_bank(0).is_some()
            }
            (Action::Retire, _) if !game.plays_on() => false,
            (Action::Move(_), By::Bot) => is_played_by_server,
            (Action::Move(_), By::Timeout) => {
                let is_due = |seat| !self.forfeits_if_late(seat) && (self.table().is_none() || is_late(seat));
                game.setup.turn_time().is_some() && entry.seat.is_some_and(is_due)
            }
            (Action::Resign | Action::Retire, By::Timeout) => {
                // A seat that the server plays forfeits at once if its move fails.
                let is_due = |seat| {
                    self.turns().contains(seat) && (self.table().is_none() || is_played_by_server || is_late(seat))
                };
                (game.is_scripted() && game.seats() > 1 || game.is_in_round_robin()) && entry.seat.is_some_and(is_due)
            }
            (Action::Move(_), By::Autoplay) | (Action::Assist, By::Player) => {
                self.game().has_undo() && entry.seat == Some(0)
            }
            (_, by) => by == By::Player && occupant.flatten().is_some() && !is_retired,
        };
        if !is_plausible {
            return Err("its `seat` and `by` do not fit its `type` and the table".into());
        }
        Ok(())
    }
}
