//! Leaderboards, as JSON and as CSV.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::kinds::{OfKindParams, kind_filter};
use crate::engine::json::any_case_option;
use crate::engine::{Per, PeriodLength, PlayerId, Who};
use crate::http::extract::{Limit, Params, Segment, read_date};
use crate::http::response::{Json, with_body};
use crate::http::{App, csv};
use crate::service::ranking::{BoardInfo, BoardPage, BoardQuery, Start};
use crate::service::{Code, Page, Result};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(list_leaderboards)).routes(routes!(get_leaderboard))
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Sheet {
    Json,
    Csv,
}

#[derive(ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes a parameter")]
enum RowLimit {
    Rows(u32),
    All(String),
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct BoardParams {
    /// Whether to rank each player's best game, which is the default, or every game.
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    per: Option<Per>,
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    period: Option<PeriodLength>,
    /// Any day in the period to show, for a period that is past.
    #[param(format = Date)]
    date: Option<String>,
    /// Centres the page on the best entry of the player with this id.
    #[param(value_type = Option<uuid::Uuid>)]
    around: Option<PlayerId>,
    /// The answer's format. `csv` gives a spreadsheet, as `text/csv`.
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    format: Option<Sheet>,
    /// Ranks only people or only programs, numbered from 1. It needs `per=player`.
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    who: Option<Who>,
    /// The most rows: from 1 to 1000, or with `format=csv` also `all`. The default is 20.
    #[param(value_type = Option<RowLimit>, inline)]
    limit: Option<String>,
    /// Where the page starts: the `next_cursor` or `previous_cursor` of another page.
    cursor: Option<String>,
}

/// List the leaderboards that have entries
#[utoipa::path(get, path = "/v1/leaderboards", tag = "Leaderboards", params(OfKindParams),
    responses((status = 200, description = "A page of leaderboards", body = Page<BoardInfo>)))]
async fn list_leaderboards(app: App, Params(params): Params<OfKindParams>) -> Result<Json<Page<BoardInfo>>> {
    let kind = kind_filter(&app.kinds, params.kind.as_deref()).await?;
    Ok(Json(app.rankings.list(kind, params.cursor.as_deref(), params.limit.0).await?))
}

/// Read a leaderboard
#[utoipa::path(get, path = "/v1/leaderboards/{id}", tag = "Leaderboards", params(("id" = String, Path, example = "2048-4x4"), BoardParams),
    responses((status = 200, description = "A page of entries", body = BoardPage)))]
async fn get_leaderboard(app: App, Segment(id): Segment, Params(params): Params<BoardParams>) -> Result<Response> {
    let is_whole = params.format == Some(Sheet::Csv)
        && params.limit.as_deref().is_some_and(|limit| limit.trim().eq_ignore_ascii_case("all"));
    let limit = || {
        let limit = params.limit.as_deref().map_or(Some(Limit::default()), Limit::read);
        limit.ok_or_else(|| {
            Code::BadRequest.with("the query: limit: must be a number from 1 to 1000, or with format=csv `all`")
        })
    };
    let query = BoardQuery {
        per: params.per.unwrap_or_default(),
        who: params.who.unwrap_or_default(),
        length: params.period.unwrap_or_default(),
        date: params.date.as_deref().map(read_date).transpose()?,
        start: params.cursor.as_deref().map(Start::Cursor).or(params.around.map(Start::Around)).unwrap_or(Start::Top),
        limit: if is_whole { csv::ROWS_AT_ONCE } else { limit()?.0 },
    };
    if query.who != Who::All && query.per == Per::Game {
        return Err(Code::BadRequest.with("who ranks players, so it cannot go with per=game"));
    }
    let page = app.rankings.page(&id, query).await?;
    if params.format != Some(Sheet::Csv) {
        return Ok(Json(page).into_response());
    }
    let download = [(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{}.csv\"", page.info.id))];
    let next = page.next_cursor.clone().filter(|_| !is_whole).map(|cursor| [("x-next-cursor", cursor)]);
    let body =
        if is_whole { csv::whole_board(app.rankings.clone(), query, page)? } else { csv::one_page(&page)?.into() };
    Ok((download, next, with_body("text/csv; charset=utf-8", body)).into_response())
}
