//! Finds players for the admin.

use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use super::{AccountView, Players, names};
use crate::engine::text::folded;
use crate::engine::{PlayerId, Timestamp};
use crate::limits::{self, costs};
use crate::service::{Code, Page, Result, Viewer, cursor};
use crate::store::PlayerSearch;

const MAX_SEARCH_CHARS: usize = 200;

pub(crate) struct PlayerFilter {
    /// The start of a name.
    pub(crate) name: String,
    /// Any part of a name, or a whole id.
    pub(crate) search: String,
    pub(crate) banned: Option<bool>,
    pub(crate) created_after: Option<Timestamp>,
    pub(crate) created_before: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct FoundPlayers {
    items: Vec<AccountView>,
    /// The `cursor` to send for the next page; null on the last page.
    next_cursor: Option<String>,
    /// How many players match. It is null without `count`, and on all pages but the first.
    total: Option<usize>,
}

impl Players {
    /// Finds the players who match, newest first.
    pub(crate) async fn find(
        &self,
        filter: PlayerFilter,
        counts: bool,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<FoundPlayers> {
        let PlayerFilter { name, search, banned, created_after, created_before } = filter;
        if search.chars().count() > MAX_SEARCH_CHARS {
            return Err(Code::BadRequest.with(format!("search must have at most {MAX_SEARCH_CHARS} characters")));
        }
        // An id without its hyphens could be a name.
        let id = search.trim().parse::<PlayerId>().ok().filter(|_| search.contains('-'));
        let last_seen: Option<PlayerId> = cursor::read("players", cursor)?;
        let after = created_after.map(|after| PlayerId::first_at(after + Duration::from_millis(1)));
        let ends = last_seen.into_iter().chain(created_before.map(PlayerId::first_at));
        let last = ends.map(|end| PlayerId::from_u128(end.0.as_u128().saturating_sub(1))).chain(id).min();
        let search = PlayerSearch {
            prefix: folded(&name),
            part: if id.is_some() { String::new() } else { names::key_of(&search) },
            banned,
            ids: after.max(id).unwrap_or_default()..=last.unwrap_or(PlayerId::from_u128(u128::MAX)),
        };
        limits::reserve_and_offload(limit * costs::ITEM).await?;
        let (found, total) = self.store.find_players(&search, limit + 1, counts && last_seen.is_none()).await?;
        let Page { items, next_cursor } = Page::cut(found, limit, |last| cursor::write("players", &last.id))
            .map(|player| AccountView::of(&player, Viewer::Admin));
        Ok(FoundPlayers { items, next_cursor, total })
    }
}
