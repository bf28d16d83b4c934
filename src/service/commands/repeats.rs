//! Tells a client whose answer was lost how much of its write is in the history already.

use super::{Command, Count};
use crate::engine::{Action, By, Entry, PlayerId, Position, Seat, Version};
use crate::limits::{self, costs};
use crate::service::Result;
use crate::store::Store;

const ENTRIES_AT_ONCE: Version = 256;
/// How many entries of other seats in a row end the search for a repeated write.
const MOST_PASSED_OVER: usize = 1024;

impl Command {
    /// The most entries that the command can have made.
    fn most_entries(&self) -> usize {
        match self {
            Self::Moves(batch, _) => batch.len(),
            Self::Autoplay(..) => crate::MAX_BATCH,
            _ => 1,
        }
    }

    /// Whether the command could have made `entry` as its entry number `index`, from 0.
    fn made(&self, entry: &Entry, index: usize, player: PlayerId) -> bool {
        match (self, &entry.action) {
            (Self::Moves(batch, _), Action::Move(played)) => entry.by == By::Player && batch.0[index] == *played,
            (Self::Autoplay(..), Action::Move(_)) => entry.by == By::Autoplay,
            (Self::Undo(count), &Action::Undo(done)) | (Self::Redo(count), &Action::Redo(done)) => {
                matches!(count, Count::All) || count.of(0) == done
            }
            (Self::Join(_), Action::Join(joiner) | Action::JoinAndReseat(joiner, _)) => *joiner == Some(player),
            (Self::AddBot, Action::Join(joiner) | Action::JoinAndReseat(joiner, _)) => joiner.is_none(),
            (Self::Leave(seat), Action::Leave) => entry.by == By::Player && *seat == entry.seat.map(|seat| seat as u64),
            (Self::Resign, Action::Resign | Action::Retire) => entry.by == By::Player,
            (Self::Hint(_), Action::Assist) => true,
            _ => false,
        }
    }

    /// Whether `entry` is another seat's, and so says nothing about a command from `seat`.
    fn passes_over(&self, entry: &Entry, seat: Option<Seat>) -> bool {
        // Seats are renumbered until the table is full.
        !matches!(self, Self::Join(_) | Self::AddBot | Self::Leave(_)) && entry.seat != seat
    }

    /// How many of the command's entries follow the version `after`, in the history up to `now`.
    pub(super) async fn already_applied(
        &self,
        store: &Store,
        now: &Position,
        player: PlayerId,
        after: u64,
    ) -> Result<usize> {
        let (seat, mut read) = (now.seat_of(player), after.min(now.version().into()) as Version);
        let (mut applied, mut passed_over) = (0, 0);
        let page = ENTRIES_AT_ONCE.min(self.most_entries() as Version + now.game().seats() as Version - 1);
        limits::reserve_and_offload(costs::entries(now.size(), page.min(now.version() - read))).await?;
        while read < now.version() {
            let last = now.version().min(read + page);
            for entry in store.entries(now.game().origin.id, read + 1..=last).await? {
                match self.passes_over(&entry, seat) {
                    true if passed_over < MOST_PASSED_OVER => passed_over += 1,
                    false if self.made(&entry, applied, player) => (applied, passed_over) = (applied + 1, 0),
                    _ => return Ok(applied),
                }
                if applied == self.most_entries() {
                    return Ok(applied);
                }
            }
            read = last;
        }
        Ok(applied)
    }
}
