//! Contests: reading and entering them, and for the admin making them.

use std::sync::Arc;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::access::Admin;
use super::kinds::{PageParams, kind_named};
use crate::engine::json::any_case_option;
use crate::http::body::read_json;
use crate::http::extract::{Limit, Params, Segment};
use crate::http::format::{FormatParams, GameFormat};
use crate::http::response::{Json, created};
use crate::http::{App, Caller};
use crate::model::ContestStatus;
use crate::service::contests::{ContestFilter, ContestPlan, ContestUpdate, ContestView, OwnDeal, PairingView, Results};
use crate::service::views::GameView;
use crate::service::{Page, Result, Viewer};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_contests))
        .routes(routes!(get_contest))
        .routes(routes!(enter_contest, list_own_deals))
        .routes(routes!(list_pairings))
        .routes(routes!(get_results))
}

pub(super) fn admin_routes() -> Routes {
    Routes::new().routes(routes!(create_contest)).routes(routes!(edit_contest, delete_contest))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListParams {
    #[serde(default, deserialize_with = "any_case_option")]
    status: Option<ContestStatus>,
    /// Only the periods of this repeating contest.
    series: Option<String>,
    #[serde(default)]
    limit: Limit,
    cursor: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({}), json!({"deal": 2})))]
struct EnterBody {
    /// The number of the deal to play, from 1. Without it you get your unfinished game, or else the first deal that you have not begun.
    deal: Option<u64>,
    /// Without a token: the name of the player that this request makes.
    name: Option<String>,
}

/// List contests, from the latest deadline down
///
/// Of a repeating contest: its current period, and the past ones that someone entered.
#[utoipa::path(get, path = "/v1/contests", tag = "Contests", params(ListParams),
    responses((status = 200, description = "A page of contests", body = Page<ContestView>)))]
async fn list_contests(app: App, Params(params): Params<ListParams>) -> Result<Json<Page<ContestView>>> {
    let filter = ContestFilter { status: params.status, series: params.series.map(|id| id.trim().to_lowercase()) };
    Ok(Json(app.contests.list_views(&filter, params.cursor.as_deref(), params.limit.0).await?))
}

/// Read a contest
///
/// The id of a repeating contest stands for its current period.
#[utoipa::path(get, path = "/v1/contests/{id}", tag = "Contests", params(("id" = String, Path, example = "daily-2048")),
    responses((status = 200, description = "The contest", body = ContestView)))]
async fn get_contest(app: App, caller: Caller, Segment(id): Segment) -> Result<Json<ContestView>> {
    Ok(Json(app.contests.view(&*app.contests.find(&id).await?, caller.viewer()).await?))
}

/// Get your next game of a contest
///
/// Asking again gives the same game. In a round robin, it may wait for an opponent; ask again at least once a minute then. In an open contest, a request without a token also makes a player.
#[utoipa::path(post, path = "/v1/contests/{id}/games", tag = "Contests", params(("id" = String, Path, example = "daily-2048"), FormatParams),
    request_body = Option<EnterBody>,
    responses((status = 201, description = "A new game", body = GameView), (status = 200, description = "The game that you have already", body = GameView)))]
async fn enter_contest(
    app: App,
    caller: Caller,
    Segment(id): Segment,
    format: GameFormat,
    body: Body,
) -> Result<Response> {
    let contest = app.contests.find(&id).await?;
    caller.check_not_banned()?;
    let EnterBody { deal, name } = read_json(body).await?;
    // In a round robin, an entrant gets their game under way even after the close.
    if !contest.is_round_robin() || caller.player().is_err() {
        app.contests.check_may_enter(&contest, caller.player().ok().map(Arc::as_ref)).await?;
    }
    let (game, is_new) = app.contests.enter(&contest, &caller.identity(name.as_deref())?, deal).await?;
    let shown = format.show(&game).await;
    Ok(if is_new { created(format!("/v1/games/{}", game.id), shown) } else { shown })
}

/// List your games in a contest
#[utoipa::path(get, path = "/v1/contests/{id}/games", tag = "Contests", security(("token" = [])), params(("id" = String, Path, example = "daily-2048"), PageParams),
    responses((status = 200, description = "A page of them, by their deals", body = Page<OwnDeal>)))]
async fn list_own_deals(
    app: App,
    caller: Caller,
    Segment(id): Segment,
    Params(params): Params<PageParams>,
) -> Result<Json<Page<OwnDeal>>> {
    let player = caller.player()?.id;
    let deals = app.contests.own_deals(&*app.contests.find(&id).await?, player).await?;
    Ok(Json(Page::among(deals, "deals", params.cursor.as_deref(), params.limit.0)?))
}

/// List the games of a round robin that have begun
#[utoipa::path(get, path = "/v1/contests/{id}/pairings", tag = "Contests", params(("id" = String, Path), PageParams),
    responses((status = 200, description = "A page of them, oldest first", body = Page<PairingView>)))]
async fn list_pairings(
    app: App,
    Segment(id): Segment,
    Params(params): Params<PageParams>,
) -> Result<Json<Page<PairingView>>> {
    Ok(Json(app.contests.pairings(&app.contests.find(&id).await?.id, params.cursor.as_deref(), params.limit.0).await?))
}

/// Get a contest's signed results
///
/// They exist once it has closed and its last game has ended. `turnkeep verify --results` checks them against the games.
#[utoipa::path(get, path = "/v1/contests/{id}/results", tag = "Contests", params(("id" = String, Path)),
    responses((status = 200, description = "The results", body = Results)))]
async fn get_results(app: App, Segment(id): Segment) -> Result<Json<Results>> {
    Ok(Json(app.contests.results(&*app.contests.find(&id).await?).await?))
}

/// Make a contest
#[utoipa::path(post, path = "/v1/admin/contests", tag = "Admin", security(("admin" = [])), request_body = ContestPlan,
    responses((status = 201, description = "The contest, or the current period of one that repeats", body = ContestView)))]
async fn create_contest(app: App, admin: Admin, body: Body) -> Result<Response> {
    let plan: ContestPlan = read_json(body).await?;
    let contest = app.contests.create(kind_named(&app.kinds, plan.kind.as_deref()).await?, plan).await?;
    admin.log("create contest", &contest.series).await;
    Ok(created(format!("/v1/contests/{}", contest.series), Json(app.contests.view(&contest, Viewer::Admin).await?)))
}

/// Change a contest that has not closed
#[utoipa::path(patch, path = "/v1/admin/contests/{id}", tag = "Admin", security(("admin" = [])), params(("id" = String, Path)), request_body = ContestUpdate,
    responses((status = 200, description = "The contest", body = ContestView)))]
async fn edit_contest(app: App, admin: Admin, Segment(id): Segment, body: Body) -> Result<Json<ContestView>> {
    let contest = app.contests.find_for_admin(&id).await?;
    let contest = app.contests.edit(&contest, read_json(body).await?).await?;
    admin.log("change contest", &contest.series).await;
    Ok(Json(app.contests.view(&contest, Viewer::Admin).await?))
}

/// Delete a contest
///
/// With its leaderboards and games, and for one that repeats, with all its periods.
#[utoipa::path(delete, path = "/v1/admin/contests/{id}", tag = "Admin", security(("admin" = [])), params(("id" = String, Path)),
    responses((status = 204, description = "The contest is gone")))]
async fn delete_contest(app: App, admin: Admin, Segment(id): Segment) -> Result<StatusCode> {
    let contest = app.contests.find_for_admin(&id).await?;
    app.deletions.delete_contest(&contest.series).await?;
    admin.log("delete contest", &contest.series).await;
    Ok(StatusCode::NO_CONTENT)
}
