//! The bounded pool in which searches run, away from the threads that serve play.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot};
use uuid::Uuid;

use super::{Error, Result};
use crate::engine::search::Budget;

const BYTES_PER_SEARCH: usize = 240_000_000;
const PLACES_PER_WORKER: usize = 8;
const PLACES_PER_PLAYER: usize = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub(super) struct SearchPool {
    worker_count: usize,
    workers: Arc<Semaphore>,
    /// For searches that run or wait.
    places: Arc<Semaphore>,
    /// Each player's share of the workers. Every search of theirs holds one reference to it.
    shares: Mutex<HashMap<Uuid, Weak<Share>>>,
}

struct Share(Arc<Semaphore>);

impl SearchPool {
    pub(super) fn for_this_machine() -> Self {
        Self::new(std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 8))
    }

    fn new(worker_count: usize) -> Self {
        let places = Arc::new(Semaphore::new(worker_count * PLACES_PER_WORKER));
        Self { worker_count, workers: Arc::new(Semaphore::new(worker_count)), places, shares: Mutex::default() }
    }

    /// The searches that run or wait.
    pub(super) fn len(&self) -> usize {
        self.worker_count * PLACES_PER_WORKER - self.places.available_permits()
    }

    /// Runs `work` with `time` to spend. Dropping the future spends its budget at once.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        player: Uuid,
        time: Duration,
        work: impl FnOnce(&Budget) -> T + Send + 'static,
    ) -> Result<T> {
        let busy = || Error::Unavailable("too many searches are waiting".into());
        let share = self.share_of(player)?;
        let place = self.places.clone().try_acquire_owned().map_err(|_| busy())?;
        let turn = async { (share.0.clone().acquire_owned().await, self.workers.clone().acquire_owned().await) };
        let turn = tokio::time::timeout(LONGEST_WAIT, turn).await.map_err(|_| busy())?;
        let (answer, answered) = oneshot::channel();
        let search = move || {
            let permits = (share, place, turn);
            yield_to_play();
            let started = Instant::now();
            let result = work(&Budget::new(BYTES_PER_SEARCH, &|| {
                if answer.is_closed() { 1.0 } else { started.elapsed().div_duration_f64(time) }
            }));
            drop(permits);
            let _ = answer.send(result);
        };
        // A thread of its own, since a lowered priority cannot be raised again.
        std::thread::Builder::new().name("search".into()).spawn(search).map_err(|_| busy())?;
        answered.await.map_err(|_| Error::panicked())
    }

    fn share_of(&self, player: Uuid) -> Result<Arc<Share>> {
        let mut shares = self.shares.lock();
        shares.retain(|_, share| share.strong_count() > 0);
        let known = shares.entry(player).or_default();
        if known.strong_count() >= PLACES_PER_PLAYER {
            return Err(Error::Unavailable(format!(
                "you have {PLACES_PER_PLAYER} searches running or waiting already"
            )));
        }
        // One worker is always left for other players.
        let share = known.upgrade().unwrap_or_else(|| Arc::new(Share(Arc::new(Semaphore::new(self.worker_count - 1)))));
        *known = Arc::downgrade(&share);
        Ok(share)
    }
}

/// Lets every other thread go first. Only on Linux does each thread have a priority of its own.
fn yield_to_play() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(19);
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    fn endless(budget: &Budget) {
        while !budget.is_spent() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[tokio::test]
    async fn one_player_leaves_room_for_others_and_a_full_queue_refuses() {
        let pool = SearchPool::new(2);
        let mut searches = Vec::new();
        let mut start =
            |player| searches.push_mut(Box::pin(pool.run(Uuid::from_u128(player), HOUR, endless))).now_or_never();
        assert!((0..PLACES_PER_PLAYER).all(|_| start(0).is_none()));
        assert!(matches!(start(0), Some(Err(Error::Unavailable(_)))));
        assert_eq!(pool.run(Uuid::max(), HOUR, |_| 7).await.unwrap(), 7);
        assert!((1..=12).all(|player| start(player).is_none()));
        assert!(matches!(start(13), Some(Err(Error::Unavailable(_)))));

        // Their clients go, which frees the workers long before the hour is up.
        drop(searches);
        assert_eq!(pool.run(Uuid::nil(), HOUR, |_| 7).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn a_search_that_panics_frees_its_worker() {
        let pool = SearchPool::new(2);
        for _ in 0..5 {
            assert!(matches!(
                pool.run(Uuid::nil(), HOUR, |_| panic!("a faulty solver")).await,
                Err::<(), _>(Error::Internal(_))
            ));
        }
    }
}
