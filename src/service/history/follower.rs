//! Following a game as it is played.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Histories;
use crate::engine::{Entry, LastEvents, Position, Version};
use crate::service::Result;
use crate::service::games::LiveGame;

/// How many versions a stream's reader may fall behind before it skips to the present.
const MAX_BEHIND: Version = 1000;
const CATCH_UP_PAGE: Version = 64;

/// How far one reader has followed a game. The game queues nothing for it: a reader that falls behind
/// catches up from the stored history.
pub(crate) struct Follower {
    histories: Arc<Histories>,
    live: Arc<LiveGame>,
    /// The last position that the reader was given.
    seen: Option<Arc<Position>>,
    backlog: VecDeque<Entry>,
}

impl Histories {
    /// Starts to follow a game after the version `seen`, or without one from the game as it stands.
    pub(crate) async fn follow(self: &Arc<Self>, live: Arc<LiveGame>, seen: Option<u64>) -> Result<Follower> {
        let seen = match seen.filter(|&seen| seen <= live.position().version().into()) {
            Some(version) => Some(self.games.position_at(&live, Some(version)).await?),
            None => None,
        };
        Ok(Follower { histories: self.clone(), live, seen, backlog: VecDeque::new() })
    }
}

impl Follower {
    pub(crate) fn live(&self) -> &LiveGame {
        &self.live
    }

    pub(crate) fn has_seen_the_end(&self) -> bool {
        self.seen.as_ref().is_some_and(|seen| seen.outcome().is_some())
    }

    /// Waits for the game's next position. Cancelling this loses nothing.
    pub(crate) async fn next(&mut self) -> Result<Arc<Position>> {
        let Some(seen) = &self.seen else { return Ok(self.seen.insert(self.live.position()).clone()) };
        let now = self.histories.games.wait_for_version(&self.live, seen.version().into()).await;
        self.live.check_exists()?;
        let behind = now.version() - seen.version();
        if behind == 1 || behind > MAX_BEHIND {
            self.backlog = VecDeque::new();
            return Ok(self.seen.insert(now).clone());
        }
        if self.backlog.is_empty() {
            let page = seen.version() + 1..=seen.version() + behind.min(CATCH_UP_PAGE);
            self.backlog = Box::pin(self.histories.store.entries(now.game().origin.id, page)).await?.into();
        }
        let replayer = self.histories.games.replayer(now.game());
        let next = match Arc::ptr_eq(seen.game(), now.game()) {
            true => Box::pin(replayer.replay(seen.fork(), std::slice::from_ref(&self.backlog[0]))).await?,
            // The game has been upgraded since.
            false => Box::pin(replayer.rebuild(seen.version() + 1, LastEvents::Needed)).await?,
        };
        self.backlog.pop_front();
        Ok(self.seen.insert(Arc::new(next)).clone())
    }
}
