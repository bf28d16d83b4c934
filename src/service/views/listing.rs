//! Lists of games.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use futures_util::{StreamExt, stream};

use super::{GameView, GameViews};
use crate::engine::{AnyKind, GameId, Status};
use crate::model::{Contest, GameFilter};
use crate::service::games::Detail;
use crate::service::page::PAGE_BYTES;
use crate::service::schedule::KnownContests;
use crate::service::{Error, Page, Result, Viewer, catching_panics, cursor};

/// How many games of a list are loaded at once, so that they share their round trips to the database.
const LOADS_AT_ONCE: usize = 8;
/// How many sealed games a page of a list passes over before it ends early.
const MOST_SKIPPED: usize = 1000;
/// How many times the search for games to watch loads some, since it cannot tell beforehand which have no move.
const MOST_ROUNDS: usize = 4;

impl GameViews {
    pub(crate) async fn list(
        &self,
        filter: &GameFilter,
        viewer: Viewer,
        detail: Detail,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Page<GameView>> {
        let filter = &viewer.narrow(filter.clone());
        let (ids, more_after) = self.ids_to_show(filter, viewer, cursor::read("games", cursor)?, limit).await?;
        let (views, looked_at) = self.show_some(&ids, viewer, detail).await?;
        let items = views
            .into_iter()
            .map(|view| if let Some(room) = &filter.room { view.in_room(room) } else { view })
            .filter(|view| view.may_be_listed() && filter.status.is_none_or(|status| status == view.status))
            .collect();
        let last = if looked_at < ids.len() { Some(ids[looked_at - 1]) } else { more_after };
        Ok(Page { items, next_cursor: last.map(|last| cursor::write("games", &last)) })
    }

    /// Up to `limit` of the newest games in a status that a stranger may care to watch. A player has at most one of each
    /// kind among them, and each kind is searched apart, so that nobody's games crowd out the rest.
    pub(crate) async fn worth_watching(
        &self,
        kinds: &[Arc<dyn AnyKind>],
        status: Status,
        limit: usize,
    ) -> Result<Vec<GameView>> {
        let mut ids = Vec::new();
        for kind in kinds {
            let games = self.store.public_games(kind.about().id, status, kind.levels().is_ok()).await?;
            let mut creators = HashSet::new();
            ids.extend(
                games.into_iter().filter(|&(_, creator)| creators.insert(creator)).map(|(id, _)| id).take(limit),
            );
        }
        ids.sort_unstable_by_key(|&id| Reverse(id));
        let mut shown = Vec::new();
        for some in ids.chunks(limit).take(MOST_ROUNDS) {
            let (views, _) = self.show_some(some, Viewer::Anyone, Detail::Named).await?;
            shown.extend(views.into_iter().filter(|game| game.move_count > 0 && game.status == status));
            if shown.len() >= limit {
                break;
            }
        }
        shown.truncate(limit);
        Ok(shown)
    }

    /// Shows the first of these games, as many as fill a page, and says how many of them it has looked at.
    pub(super) async fn show_some(
        &self,
        ids: &[GameId],
        viewer: Viewer,
        detail: Detail,
    ) -> Result<(Vec<GameView>, usize)> {
        let (mut items, mut bytes, mut looked_at) = (Vec::new(), 0, 0);
        let show = |id| async move {
            let shown = async {
                let live = self.games.load_uncached(id, detail).await?;
                self.view(&live, live.position(), viewer).await
            };
            (id, catching_panics(shown).await.flatten())
        };
        let mut games = stream::iter(ids.to_vec()).map(show).buffered(LOADS_AT_ONCE);
        while bytes < PAGE_BYTES
            && let Some((id, shown)) = games.next().await
        {
            looked_at += 1;
            match shown {
                Ok(view) => {
                    bytes += view.options.get().len() + view.state.as_ref().map_or(0, |state| state.get().len());
                    items.push(view);
                }
                // One game that is damaged, or whose rules panic, must not take the list with it.
                Err(Error::Damaged(cause) | Error::Internal(cause)) => {
                    tracing::error!(game = %id, cause, "left out of a list")
                }
                // Nor must a script that fails or is overloaded.
                Err(Error::ScriptFailed(_) | Error::ScriptBusy(_)) => {}
                // It may just have been deleted.
                Err(Error::NotFound(_) | Error::Sealed { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok((items, looked_at))
    }

    /// The ids of up to `limit` games for a page, and the id after which the list goes on, if it does. It passes over
    /// sealed games without loading them, so that a busy contest does not empty every page.
    async fn ids_to_show(
        &self,
        filter: &GameFilter,
        viewer: Viewer,
        before: Option<GameId>,
        limit: usize,
    ) -> Result<(Vec<GameId>, Option<GameId>)> {
        let (mut shown, mut skipped, mut last) = (Vec::new(), 0, before);
        let mut contests = KnownContests::default();
        while skipped < MOST_SKIPPED {
            let wanted = if skipped == 0 { limit + 1 } else { MOST_SKIPPED / 4 };
            let ids = self.store.game_ids(filter, last, wanted).await?;
            for game in self.store.outlines(&ids).await?.into_iter().rev() {
                if let Some(contest) = game.contest.filter(|_| !viewer.sees_sealed_games_of(game.creator))
                    && contests.get(&self.games.schedule, &contest).await?.is_none_or(Contest::is_sealed)
                {
                    skipped += 1;
                    continue;
                }
                if shown.len() == limit {
                    let last = shown.last().copied();
                    return Ok((shown, last));
                }
                shown.push(game.id);
            }
            if ids.len() < wanted {
                return Ok((shown, None));
            }
            last = ids.last().copied();
        }
        Ok((shown, last))
    }
}
