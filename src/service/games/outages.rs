//! When no server could take moves. Turn clocks do not count that time.

use std::time::Duration;

use parking_lot::RwLock;

use crate::engine::Timestamp;
use crate::service::Result;
use crate::store::{Heartbeat, Outage, Store, Write};

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// How long a server may fail to reach its database before that counts as an outage.
const LONGEST_SILENCE: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(crate) struct Outages(RwLock<Known>);

#[derive(Default)]
struct Known {
    /// The stored outages, oldest first.
    outages: Vec<Outage>,
    /// When this server last reached its database. `None` at its start, and after a failure.
    checked_at: Option<Timestamp>,
    next_heartbeat: Timestamp,
}

impl Outages {
    pub(crate) fn set_checked_at(&self, time: Option<Timestamp>) {
        self.0.write().checked_at = time;
    }

    /// Whether all outages up to `now` are known, so that a clock can be said to have run out.
    pub(crate) fn are_known(&self, now: Timestamp) -> bool {
        self.0.read().checked_at.is_some_and(|checked_at| now <= checked_at + LONGEST_SILENCE)
    }

    /// How long the server has been away since `start`.
    pub(crate) fn time_since(&self, start: Timestamp) -> Duration {
        let outages = &self.0.read().outages;
        let since = &outages[outages.partition_point(|outage| outage.ended <= start)..];
        Duration::from_millis(since.iter().map(|outage| outage.ended.0.abs_diff(outage.began.max(start).0)).sum())
    }

    /// When a turn ends that began at `start`. One that would have ended in an outage begins anew after it.
    pub(crate) fn end_of_turn(&self, start: Timestamp, length: Duration) -> Timestamp {
        let outages = &self.0.read().outages;
        let since = &outages[outages.partition_point(|outage| outage.ended <= start)..];
        since.iter().fold(start + length, |deadline, &Outage { began, ended }| match deadline {
            _ if deadline <= began => deadline,
            _ if deadline <= ended => ended + length,
            _ => Timestamp(deadline.0 + ended.0 - began.max(start).0),
        })
    }

    /// Stores this server's heartbeat and reads all servers' outages, while any game has a deadline.
    pub(crate) async fn check_in(&self, store: &Store, now: Timestamp) -> Result<()> {
        let was_away = !self.are_known(now);
        if was_away || now >= self.0.read().next_heartbeat {
            if store.has_timers().await? {
                store.write(Write::Heartbeat(Heartbeat { at: now, was_away })).await?;
                let stored = store.outages().await?;
                self.0.write().outages = stored;
            }
            self.0.write().next_heartbeat = now + HEARTBEAT_INTERVAL;
        }
        self.set_checked_at(Some(now));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_gets_back_the_outages_within_it_and_begins_anew_if_it_ends_in_one() {
        let outage = |(began, ended)| Outage { began: Timestamp(began), ended: Timestamp(ended) };
        let outages = Outages::default();
        outages.0.write().outages = [(100, 130), (150, 160), (400, 900)].map(outage).into();
        let end = |start| outages.end_of_turn(Timestamp(start), Duration::from_millis(100)).0;
        assert_eq!([0, 10, 90, 120, 160, 350, 900].map(end), [100, 240, 230, 240, 260, 1000, 1000]);
    }
}
