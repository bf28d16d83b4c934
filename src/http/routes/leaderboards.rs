//! Leaderboards, as JSON and as CSV.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::kinds::{OfKindParams, kind_filter};
use crate::engine::{Per, PeriodLength, PlayerId};
use crate::http::Result;
use crate::http::extract::{Limit, Params, Segment, any_case_option, read_date};
use crate::http::response::{Json, with_body};
use crate::service::kinds::Kinds;
use crate::service::ranking::{BoardInfo, BoardPage, BoardQuery, Rankings, Start};
use crate::service::{Error, Page};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(list_leaderboards)).routes(routes!(get_leaderboard))
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Sheet {
    Json,
    Csv,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct BoardParams {
    /// Each player's best game, which is the default, or every game.
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    per: Option<Per>,
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    period: Option<PeriodLength>,
    /// A day in the period, for a past one.
    #[param(format = Date)]
    date: Option<String>,
    /// A player's id: the page is centred on their best entry.
    #[param(value_type = Option<uuid::Uuid>)]
    around: Option<PlayerId>,
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    format: Option<Sheet>,
    #[serde(default)]
    limit: Limit,
    cursor: Option<String>,
}

/// List the leaderboards that have entries
#[utoipa::path(get, path = "/v1/leaderboards", tag = "Leaderboards", params(OfKindParams),
    responses((status = 200, description = "A page of leaderboards", body = Page<BoardInfo>)))]
async fn list_leaderboards(
    State(kinds): State<Arc<Kinds>>,
    State(rankings): State<Arc<Rankings>>,
    Params(params): Params<OfKindParams>,
) -> Result<Json<Page<BoardInfo>>> {
    let kind = kind_filter(&kinds, params.kind.as_deref()).await?;
    Ok(Json(rankings.list(kind, params.cursor.as_deref(), params.limit.0).await?))
}

/// Read a leaderboard
#[utoipa::path(get, path = "/v1/leaderboards/{id}", tag = "Leaderboards", params(("id" = String, Path, example = "2048-4x4"), BoardParams),
    responses((status = 200, description = "A page of entries", content((BoardPage = "application/json"), (String = "text/csv")))))]
async fn get_leaderboard(
    State(rankings): State<Arc<Rankings>>,
    Segment(id): Segment,
    Params(params): Params<BoardParams>,
) -> Result<Response> {
    let query = BoardQuery {
        per: params.per.unwrap_or_default(),
        length: params.period.unwrap_or_default(),
        date: params.date.as_deref().map(read_date).transpose()?,
        start: params.cursor.as_deref().map(Start::Cursor).or(params.around.map(Start::Around)).unwrap_or(Start::Top),
        limit: params.limit.0,
    };
    let page = rankings.page(&id, query).await?;
    if params.format != Some(Sheet::Csv) {
        return Ok(Json(page).into_response());
    }
    let sheet = as_csv(&page).map_err(|error| Error::Internal(error.to_string()))?;
    let download = [(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{}.csv\"", page.info.id))];
    let next = page.next_cursor.map(|cursor| [("x-next-cursor", cursor)]);
    Ok((download, next, with_body("text/csv; charset=utf-8", sheet)).into_response())
}

fn as_csv(page: &BoardPage) -> csv::Result<Vec<u8>> {
    // Without the byte-order mark, Excel reads names in a legacy encoding.
    let mut text = "\u{feff}".as_bytes().to_vec();
    let mut sheet = csv::Writer::from_writer(&mut text);
    let metrics = page.info.board.metrics.iter().map(|metric| metric.name());
    sheet.write_record(["rank", "name", "bot"].into_iter().chain(metrics).chain([
        "finished_at",
        "player_id",
        "game_id",
    ]))?;
    for entry in &page.items {
        let who = [entry.rank.to_string(), defused(&entry.player.name), entry.player.bot.to_string()];
        let when = [entry.finished_at.to_string(), entry.player.id.to_string(), entry.game_id.to_string()];
        sheet.write_record(who.into_iter().chain(entry.metrics.values().map(ToString::to_string)).chain(when))?;
    }
    sheet.flush()?;
    drop(sheet);
    Ok(text)
}

/// Keeps a spreadsheet from running any part of a name as a formula. One that splits at another
/// separator than the comma ignores the quotes around the name, so a cell may start inside it.
fn defused(name: &str) -> String {
    let (mut text, mut may_start_cell) = (String::new(), true);
    for mark in name.chars() {
        if may_start_cell && matches!(mark, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            text.push('\'');
        }
        text.push(mark);
        // A spreadsheet may strip quotes and spaces from the start of a cell.
        may_start_cell = matches!(mark, ',' | ';' | '\t') || may_start_cell && (mark == '"' || mark.is_whitespace());
    }
    text
}
