//! Each seat's clock, the seats that have retired, and how far a turn can be undone.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::{Action, By, Entry, Seat, Seats, Timestamp, Version};

/// One seat's clock. Times are in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SeatClock {
    /// When the seat came on turn or last moved.
    pub(super) since: i64,
    /// The version at which the seat came on turn or made its last entry.
    pub(super) since_version: Version,
    /// What was left of the seat's bank at `since`, or is left while it is not on turn. `None` without a bank.
    bank: Option<i64>,
    /// The table's [`Table::paused`] at `since`.
    paused_before: i64,
    /// How many of the seat's last moves in a row were made for it, because it was late.
    pub(super) timeouts: u8,
}

/// What a script's game tracks if it has several seats or a time limit. Snapshots store it field by field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Table {
    pub(super) dealt_at: i64,
    pub(super) clocks: Vec<SeatClock>,
    /// The milliseconds of all the server's outages that the history records.
    pub(super) paused: i64,
    /// The seats that have retired, the first to go first.
    pub(super) retired: Vec<Seat>,
    /// The version of the last retirement, which may have changed the state, or 0 without one.
    pub(super) last_retirement: Version,
    /// The version, and the number of moves in effect, past which no undo leads back.
    pub(super) undo_floor: (Version, u32),
}

impl Table {
    pub(super) fn new(seats: usize, bank: Option<Duration>, dealt_at: Timestamp, version: Version) -> Self {
        let bank = bank.map(|bank| bank.as_millis() as i64);
        let clock = SeatClock { since: dealt_at.0, since_version: version, bank, ..SeatClock::default() };
        Self { dealt_at: dealt_at.0, clocks: vec![clock; seats], undo_floor: (version, 0), ..Self::default() }
    }

    /// When a running clock's bank is used up; `None` without a bank.
    pub(super) fn end_of_bank(&self, clock: &SeatClock) -> Option<Timestamp> {
        Some(Timestamp(clock.since.saturating_add(clock.bank? + self.paused - clock.paused_before)))
    }

    /// What is left of a seat's bank at the time `at`, which runs down only while the seat is among `turns`.
    pub(super) fn bank_at(&self, seat: Seat, turns: Seats, at: Timestamp) -> Option<i64> {
        let clock = &self.clocks[seat];
        if !turns.contains(seat) || self.retired.contains(&seat) {
            return clock.bank;
        }
        Some(self.end_of_bank(clock)?.0.saturating_sub(at.0).max(0))
    }

    /// Stops and starts the clocks for the entry at `version`, after which the seats `after` are on turn in place of
    /// those `before`.
    pub(super) fn follow(&mut self, entry: &Entry, version: Version, (before, after): (Seats, Seats), increment: i64) {
        for seat in 0..self.clocks.len() {
            let is_own = entry.seat == Some(seat);
            let has_moved = is_own && matches!(entry.action, Action::Move(_));
            let mut clock = self.clocks[seat];
            if has_moved || is_own && entry.action == Action::Retire || before.contains(seat) != after.contains(seat) {
                let earned = if has_moved && !self.retired.contains(&seat) { increment } else { 0 };
                clock.bank = self.bank_at(seat, before, entry.at).map(|bank| bank + earned);
                (clock.since, clock.since_version, clock.paused_before) = (entry.at.0, version, self.paused);
            }
            if is_own {
                clock.since_version = version;
            }
            if has_moved {
                clock.timeouts = if entry.by == By::Timeout { clock.timeouts.saturating_add(1) } else { 0 };
            }
            self.clocks[seat] = clock;
        }
    }
}
