//! Following a game as it is played.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use crate::engine::{Entry, Position, Version};
use crate::service::{LiveGame, Result, Service};

/// A reader further behind than this skips to the present.
const MAX_BEHIND: Version = 1000;
const CATCH_UP_PAGE: Version = 64;
/// Between attempts to reach a database that is away.
pub(crate) const RETRY_PAUSE: Duration = Duration::from_millis(250);

/// One reader's place in a game. The game queues nothing for it: a reader that falls behind
/// catches up from the stored history.
pub(crate) struct Follower {
    live: Arc<LiveGame>,
    /// The last position that the reader was given.
    seen: Option<Arc<Position>>,
    backlog: VecDeque<Entry>,
}

impl Service {
    /// Waits until any server has taken the game past `version`. It outlasts a database that is away.
    pub(crate) async fn wait_for_version(&self, live: &LiveGame, version: u64) -> Arc<Position> {
        tokio::select! {
            biased;
            now = live.wait_for_version(version) => now,
            never = self.load_others_writes(live) => match never {},
        }
    }

    async fn load_others_writes(&self, live: &LiveGame) -> Infallible {
        loop {
            let (id, known) = (live.now().game().origin.id, live.now().version());
            self.store.wait_for_newer(id, known).await;
            // Of all who wait on the game, only the first asks.
            let write_lock = live.write_lock.lock().await;
            if live.now().version() == known {
                let _ = Box::pin(self.catch_up(live)).await;
            }
            drop(write_lock);
            if live.now().version() == known {
                Box::pin(tokio::time::sleep(RETRY_PAUSE)).await;
            }
        }
    }

    /// A follower who starts after version `seen`, or else with the game as it stands.
    pub(crate) async fn follow(&self, live: Arc<LiveGame>, seen: Option<u64>) -> Result<Follower> {
        let seen = match seen.filter(|&seen| seen <= live.now().version().into()) {
            Some(version) => Some(self.position_at(&live, version).await?),
            None => None,
        };
        Ok(Follower { live, seen, backlog: VecDeque::new() })
    }
}

impl Follower {
    pub(crate) fn live(&self) -> &LiveGame {
        &self.live
    }

    pub(crate) fn has_seen_the_end(&self) -> bool {
        self.seen.as_ref().is_some_and(|seen| seen.outcome().is_some())
    }

    /// Waits for the next position. Cancelling this loses nothing.
    pub(crate) async fn next(&mut self, service: &Service) -> Result<Arc<Position>> {
        let Some(seen) = &self.seen else { return Ok(self.seen.insert(self.live.now()).clone()) };
        let now = service.wait_for_version(&self.live, seen.version().into()).await;
        let behind = now.version() - seen.version();
        if behind == 1 || behind > MAX_BEHIND {
            self.backlog = VecDeque::new();
            return Ok(self.seen.insert(now).clone());
        }
        if self.backlog.is_empty() {
            let page = seen.version() + 1..=seen.version() + behind.min(CATCH_UP_PAGE);
            self.backlog = Box::pin(service.store.entries(now.game().origin.id, page)).await?.into();
        }
        let mut next = seen.fork();
        if let Some(entry) = self.backlog.pop_front() {
            next.replay(&entry)?;
        }
        Ok(self.seen.insert(Arc::new(next)).clone())
    }
}
