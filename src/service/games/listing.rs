//! Lists of games.

use futures_util::{StreamExt, stream};

use super::Games;
use super::view::GameView;
use crate::service::page::PAGE_BYTES;
use crate::service::{Error, Page, Result, Viewer, catching_panics, cursor};
use crate::store::{GameFilter, Player};

/// Lets the games of a list share their round trips to the database.
const LOADS_AT_ONCE: usize = 8;

impl Games {
    pub(crate) async fn list(
        &self,
        filter: &GameFilter,
        viewer: Viewer,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<GameView>> {
        let ids = self.store.game_ids(filter, cursor::read("games", cursor)?, limit + 1).await?;
        let (mut items, mut bytes, mut looked_at) = (Vec::new(), 0, 0);
        let show = |id| async move {
            let shown = async {
                let live = self.load_uncached(id).await?;
                self.view(&live, live.position(), viewer).await
            };
            (id, catching_panics(shown).await.flatten())
        };
        let mut games = stream::iter(ids.clone()).take(limit).map(show).buffered(LOADS_AT_ONCE);
        while bytes < PAGE_BYTES
            && let Some((id, shown)) = games.next().await
        {
            looked_at += 1;
            match shown {
                Ok(view) => {
                    bytes += view.options.get().len() + view.state.as_ref().map_or(0, |state| state.get().len());
                    items.extend(Some(view).filter(|view| filter.status.is_none_or(|status| status == view.status)));
                }
                // One game that is damaged, or whose rules panic, must not take the list with it.
                Err(Error::Damaged(cause) | Error::Internal(cause)) => {
                    tracing::error!(game = %id, cause, "left out of a list")
                }
                // Nor must a script that fails or is overloaded.
                Err(Error::ScriptFailed(_) | Error::ScriptBusy(_)) => {}
                // It has just been deleted.
                Err(Error::NotFound(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Page { items, next_cursor: (looked_at < ids.len()).then(|| cursor::write("games", &ids[looked_at - 1])) })
    }
}
