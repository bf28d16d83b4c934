//! The list of the tables at which a player may move.

use tokio::sync::Semaphore;

use super::{GameView, GameViews};
use crate::engine::{GameId, PlayerId};
use crate::service::games::Detail;
use crate::service::{Page, RETRY_PAUSE, Result, Viewer, cursor};
use crate::store::{PlayerWatch, TableOnTurn};

/// The permits to look up turns. A crowd that asks at once waits here, which takes far less memory than waiting for
/// the database does.
static LOOKUPS: Semaphore = Semaphore::const_new(16);

/// One request's look at a player's turns, which it can repeat when they change.
pub(crate) struct Turns<'a> {
    views: &'a GameViews,
    player: PlayerId,
    watch: PlayerWatch<'a>,
    /// Whether the last page left a game out, such as one whose script was busy. No write tells when it can be shown.
    has_left_out: bool,
}

impl GameViews {
    pub(crate) fn turns(&self, player: PlayerId) -> Turns<'_> {
        Turns { views: self, player, watch: self.store.watch_player(player), has_left_out: false }
    }
}

impl Turns<'_> {
    /// A page of the games, by the nearest deadline.
    pub(crate) async fn page(&mut self, cursor: Option<&str>, limit: usize) -> Result<Page<GameView>> {
        let after: Option<(i64, GameId)> = cursor::read("turns", cursor)?;
        let permit = LOOKUPS.acquire().await;
        // Both steps are boxed, so that a waiting request does not hold room for them.
        let mut tables = Box::pin(self.views.store.tables_on_turn(self.player)).await?;
        drop(permit);
        tables.retain(|table| Some((table.deadline, table.game)) > after);
        tables.sort_unstable();
        Box::pin(self.show(&tables, limit)).await
    }

    async fn show(&mut self, tables: &[TableOnTurn], limit: usize) -> Result<Page<GameView>> {
        let mut ids = Vec::new();
        for &TableOnTurn { game, version, .. } in tables.iter().take(limit) {
            // A write is stored a moment before the cache has it, and holds the game's lock until then.
            if let Some(live) = self.views.games.cache.get(game).filter(|live| live.position().version() < version) {
                drop(live.write_lock.lock().await);
            }
            ids.push(game);
        }
        let (mut items, looked_at) = self.views.show_some(&ids, Viewer::Player(self.player), Detail::Whole).await?;
        items.retain(|game| game.you.is_some_and(|seat| game.turns.contains(seat) && !game.players[seat].retired));
        self.has_left_out = items.len() < looked_at;
        let last = tables[..looked_at].last().filter(|_| looked_at < tables.len());
        Ok(Page { items, next_cursor: last.map(|last| cursor::write("turns", &(last.deadline, last.game))) })
    }

    /// Waits until the list may have gained a game, or the player's sessions may have changed.
    pub(crate) async fn changed(&mut self) {
        if self.has_left_out {
            let _ = tokio::time::timeout(RETRY_PAUSE, self.watch.changed()).await;
        } else {
            self.watch.changed().await;
        }
    }
}
