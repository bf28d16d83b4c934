//! Who is on turn at a position, since when and for how much longer, and who has retired.

use super::position::Position;
use super::table::{SeatClock, Table};
use crate::engine::{Context, MoveText, Seat, Seats, Timestamp};

/// How many moves in a row the server makes for a late seat of a script. The next time, the seat forfeits.
const MOST_TIMEOUTS: u8 = 2;

impl Position {
    pub(super) fn table(&self) -> Option<&Table> {
        self.progress.table.as_deref()
    }

    fn clock(&self, seat: Seat) -> Option<&SeatClock> {
        self.table()?.clocks.get(seat)
    }

    /// The seats that may move, which are none unless the game is active.
    pub(crate) fn turns(&self) -> Seats {
        self.state().filter(|_| self.outcome().is_none()).map(|state| state.turns()).unwrap_or_default()
    }

    /// The first of the seats on turn.
    pub(crate) fn turn(&self) -> Option<Seat> {
        self.turns().iter().next()
    }

    /// The legal moves of a seat, which are none unless it is on turn.
    pub(crate) fn legal_moves_of(&self, seat: Seat) -> Vec<MoveText> {
        self.state().filter(|_| self.turns().contains(seat)).map_or_else(Vec::new, |state| state.legal_moves(seat))
    }

    /// The legal moves of the first seat on turn.
    pub(crate) fn legal_moves(&self) -> Vec<MoveText> {
        self.turn().map_or_else(Vec::new, |seat| self.legal_moves_of(seat))
    }

    /// Whether a move that `seat` chose at the version `seen` still counts: the seat has been on turn ever since, and
    /// has made no entry.
    pub(crate) fn is_same_turn(&self, seat: Seat, seen: u64) -> bool {
        let since = self.clock(seat).filter(|_| self.turns().contains(seat));
        (since.map_or(self.version(), |clock| clock.since_version).into()..=self.version().into()).contains(&seen)
    }

    /// Whether other seats have made entries since this one came on turn, as when all move at the same time.
    pub(crate) fn has_others_moves_in_turn(&self, seat: Seat) -> bool {
        self.clock(seat).is_some_and(|clock| clock.since_version < self.version())
    }

    /// When a seat came on turn or last moved.
    pub(crate) fn on_turn_since(&self, seat: Seat) -> Timestamp {
        self.clock(seat).map_or(self.updated_at(), |clock| Timestamp(clock.since))
    }

    /// When a seat on turn has used up its bank, or a game for one its time limit, by the history alone.
    pub(crate) fn end_of_bank(&self, seat: Seat) -> Option<Timestamp> {
        self.table()?.end_of_bank(self.clock(seat)?)
    }

    /// When a seat on turn runs out of time for its move or for the game, by the history alone.
    pub(crate) fn deadline(&self, seat: Seat) -> Option<Timestamp> {
        let end_of_turn = self.game().setup.turn_time().map(|time| self.on_turn_since(seat) + time);
        end_of_turn.into_iter().chain(self.end_of_bank(seat)).min()
    }

    /// Whether a seat that is late for its move forfeits, and does not get a move made for it.
    pub(crate) fn forfeits_if_late(&self, seat: Seat) -> bool {
        self.game().about().forfeits_on_timeout
            || self.game().is_in_round_robin()
            || self.clock(seat).is_some_and(|clock| clock.timeouts >= MOST_TIMEOUTS)
    }

    /// Each seat's bank in milliseconds as of the last entry, at a table with banks.
    pub(crate) fn banks(&self) -> Option<Vec<i64>> {
        let table = self.table().filter(|table| table.clocks.len() > 1)?;
        (0..table.clocks.len()).map(|seat| table.bank_at(seat, self.turns(), self.updated_at())).collect()
    }

    /// The seats that have retired, the first to go first.
    pub(crate) fn retired(&self) -> &[Seat] {
        self.table().map_or(&[], |table| &table.retired)
    }

    /// When the game's last seat was taken, and play began. Only a script's table records this.
    pub(crate) fn dealt_at(&self) -> Timestamp {
        self.table().map_or(self.game().origin.created_at, |table| Timestamp(table.dealt_at))
    }

    /// The circumstances of the next move, if `seat` makes it at the time `at`.
    pub(crate) fn context(&self, seat: Seat, at: Timestamp) -> Context {
        let (chance, retired) = (self.game().chance(self.move_count() + 1), self.retired().iter().copied().collect());
        Context { seat, chance, at, dealt_at: self.dealt_at(), retired }
    }
}
