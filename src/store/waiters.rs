//! Wakes the requests that wait for a player's turn.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::engine::PlayerId;

#[derive(Default)]
pub(super) struct Waiters(Mutex<HashMap<PlayerId, watch::Sender<()>>>);

impl Waiters {
    pub(super) fn watch(&self, player: PlayerId) -> PlayerWatch<'_> {
        PlayerWatch { waiters: self, player, changes: Some(self.0.lock().entry(player).or_default().subscribe()) }
    }

    pub(super) fn wake(&self, players: impl IntoIterator<Item = PlayerId>) {
        for player in players {
            if let Some(changes) = self.0.lock().get(&player) {
                changes.send_replace(());
            }
        }
    }

    pub(super) fn players(&self) -> Vec<PlayerId> {
        self.0.lock().keys().copied().collect()
    }
}

/// A watch on the writes that put a player on turn, or change their account or sessions.
pub(crate) struct PlayerWatch<'a> {
    waiters: &'a Waiters,
    player: PlayerId,
    /// The receiver, which is `None` only while the watch is dropped.
    changes: Option<watch::Receiver<()>>,
}

impl PlayerWatch<'_> {
    /// Waits until there may have been such a write since the watch was made, or since this last ended.
    pub(crate) async fn changed(&mut self) {
        if let Some(changes) = &mut self.changes {
            let _ = changes.changed().await;
        }
    }
}

impl Drop for PlayerWatch<'_> {
    fn drop(&mut self) {
        let mut watched = self.waiters.0.lock();
        self.changes = None;
        if watched.get(&self.player).is_some_and(watch::Sender::is_closed) {
            watched.remove(&self.player);
        }
    }
}
