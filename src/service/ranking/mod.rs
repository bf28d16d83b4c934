//! Leaderboards as clients read them.

pub(crate) mod ratings;

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};
use time::Date;
use utoipa::ToSchema;

use super::kinds::Kinds;
use super::levels::{Levels, PlaceView, telling_title};
use super::limits::costs;
use super::players::PlayerView;
use super::{Clock, Error, Missing, Page, Result, cursor};
use crate::engine::{GameId, Leaderboard, Per, PeriodLength, PlayerId, Position, Timestamp};
use crate::store::{Level, List, RankRow, Store, Write};

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Leaderboard)]
pub(crate) struct BoardInfo {
    #[schema(examples("2048-4x4"))]
    pub(crate) id: String,
    pub(crate) kind: &'static str,
    pub(crate) title: String,
    /// The deciding metrics; with a `-`, more is better.
    #[schema(examples(json!(["-score", "moves"])))]
    pub(crate) order: Vec<String>,
    /// On a level's board: that level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) level: Option<PlaceView>,
    #[serde(skip)]
    pub(crate) board: Leaderboard,
}

/// Where a page of a leaderboard starts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Start<'a> {
    Top,
    Cursor(&'a str),
    /// So that the page ends where this `previous_cursor` points.
    Before(&'a str),
    /// So that the player's best entry is in the middle.
    Around(PlayerId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardQuery<'a> {
    pub(crate) per: Per,
    pub(crate) length: PeriodLength,
    /// A day in the period; today if none.
    pub(crate) date: Option<Date>,
    pub(crate) start: Start<'a>,
    pub(crate) limit: usize,
}

impl<'a> BoardQuery<'a> {
    /// Each player's best game ever.
    pub(crate) fn all_time(start: Start<'a>, limit: usize) -> Self {
        Self { per: Per::Player, length: PeriodLength::All, date: None, start, limit }
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct BoardEntry {
    pub(crate) rank: u64,
    pub(crate) player: PlayerView,
    /// On a board of totals, the player's latest game.
    #[schema(value_type = uuid::Uuid)]
    pub(crate) game_id: GameId,
    #[schema(value_type = HashMap<String, i64>, examples(json!({"score": 20480, "moves": 1011, "max_tile": 2048})))]
    pub(crate) metrics: Map<String, Value>,
    pub(crate) finished_at: Timestamp,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct BoardPage {
    #[serde(flatten)]
    pub(crate) info: BoardInfo,
    pub(crate) items: Vec<BoardEntry>,
    pub(crate) next_cursor: Option<String>,
    #[serde(skip)]
    pub(crate) previous_cursor: Option<String>,
    pub(crate) total: u64,
    /// Null for all time.
    pub(crate) period_start: Option<Timestamp>,
    /// The first moment after the period.
    pub(crate) period_end: Option<Timestamp>,
}

/// Reads leaderboards, and strikes games from them. Entries are added by the write that finishes their game.
pub(crate) struct Rankings {
    kinds: Arc<Kinds>,
    store: Store,
    levels: Arc<Levels>,
    clock: Clock,
}

impl Rankings {
    pub(super) fn new(kinds: Arc<Kinds>, store: Store, levels: Arc<Levels>, clock: Clock) -> Self {
        Self { kinds, store, levels, clock }
    }

    async fn board_info(&self, id: &str) -> Result<BoardInfo> {
        let id = id.trim().to_lowercase();
        let (kind, board) = self.kinds.leaderboard(&id).await?.ok_or_else(|| Missing::Leaderboard(id.clone()))?;
        let level = match &board.level {
            Some(level) => self.levels.find(level).await?,
            None => None,
        };
        let title = match &level {
            Some(Level { pack_name, place, .. }) => {
                let title = telling_title(place.title.as_deref(), place.number);
                let prefix =
                    if pack_name.starts_with(&board.title) { String::new() } else { format!("{}: ", board.title) };
                format!(
                    "{prefix}{pack_name} {}{}",
                    place.number,
                    title.map(|title| format!(", {title}")).unwrap_or_default()
                )
            }
            None => board.title.clone(),
        };
        Ok(BoardInfo { id, kind, title, order: board.order(), level: level.map(|level| level.place.into()), board })
    }

    /// Takes a finished game's entries off their leaderboards, for good.
    pub(crate) async fn strike(&self, end: &Position) -> Result<()> {
        end.outcome()
            .ok_or(Error::GameNotFinished("it has no entries yet; ask again once it is, or ban its player"))?;
        Ok(self.store.write(Write::Strike(end.game().origin.id, end.finishes())).await?)
    }

    /// A page of one entry for each of the first `limit` leaderboards that the player is on.
    pub(crate) async fn best_results(&self, player: PlayerId, limit: usize) -> Result<Vec<BoardPage>> {
        let mut pages = Vec::new();
        for id in self.store.boards_of(player, limit).await? {
            match self.page(&id, BoardQuery::all_time(Start::Around(player), 1)).await {
                Err(Error::NotFound(_)) => {}
                page => pages.extend(Some(page?).filter(|page| !page.items.is_empty())),
            }
        }
        Ok(pages)
    }

    pub(crate) async fn list(&self, kind: Option<&str>, cursor: Option<&str>, limit: usize) -> Result<Page<BoardInfo>> {
        let cursor::Text(after) = cursor::read("boards", cursor)?.unwrap_or_default();
        costs::reserve_items(limit).await?;
        let ids =
            Page::cut(self.store.board_ids(kind, &after, limit + 1).await?, limit, |id| cursor::write("boards", id));
        let mut items = Vec::new();
        for id in ids.items {
            match self.board_info(&id).await {
                // The board of a game that this build does not serve.
                Err(Error::NotFound(_)) => {}
                info => items.push(info?),
            }
        }
        Ok(Page { items, next_cursor: ids.next_cursor })
    }

    pub(crate) async fn page(&self, id: &str, query: BoardQuery<'_>) -> Result<BoardPage> {
        let info = self.board_info(id).await?;
        costs::reserve_items(query.limit).await?;
        let length = if info.board.is_all_time_only { PeriodLength::All } else { query.length };
        let period = length.around(query.date.unwrap_or_else(|| self.clock.now().to_utc().date()));
        let list = List { board: &info.id, period, per: if info.board.sums_games { Per::Player } else { query.per } };
        let (from, limit) = match query.start {
            Start::Top => (Vec::new(), query.limit + 1),
            Start::Cursor(text) => (cursor::read(&info.id, Some(text))?.unwrap_or_default(), query.limit + 1),
            Start::Before(text) => {
                let end: Vec<u8> = cursor::read(&info.id, Some(text))?.unwrap_or_default();
                (self.store.key_above(list, &end, query.limit).await?.unwrap_or_default(), query.limit + 1)
            }
            Start::Around(player) => match self.store.best_key(list, player).await? {
                Some(best) => {
                    (self.store.key_above(list, &best, query.limit / 2).await?.unwrap_or(best), query.limit + 1)
                }
                None => (Vec::new(), 0),
            },
        };
        let (rows, total) = self.store.ranks(list, &from, limit).await?;
        let previous_cursor =
            rows.first().filter(|first| first.rank > 1).map(|first| cursor::write(&info.id, &first.standing.key));
        // A key with a zero after it comes before every greater key.
        let page =
            Page::cut(rows, query.limit, |last| cursor::write(&info.id, &[&last.standing.key[..], &[0]].concat()));
        let items = page.items.into_iter().map(|row| entry(&info.board, row)).collect();
        Ok(BoardPage {
            info,
            items,
            next_cursor: page.next_cursor,
            previous_cursor,
            total,
            period_start: period.start(),
            period_end: period.end(),
        })
    }
}

fn entry(board: &Leaderboard, RankRow { rank, standing, name, bot }: RankRow) -> BoardEntry {
    let metrics = board
        .metrics
        .iter()
        .zip(standing.values)
        .map(|(metric, value)| (metric.name().to_owned(), value.into()))
        .collect();
    BoardEntry {
        rank,
        player: PlayerView { id: standing.player, name, bot },
        game_id: standing.game,
        metrics,
        finished_at: standing.at,
    }
}
