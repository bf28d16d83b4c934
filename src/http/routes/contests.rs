//! Contests: reading and entering them, and for the admin making them.

use std::sync::Arc;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::access::Admin;
use super::kinds::{PageParams, kind_named};
use crate::engine::{PlayerId, Timestamp};
use crate::http::body::read_json;
use crate::http::extract::{Limit, Params, Segment, any_case_option};
use crate::http::format::{FormatParams, GameFormat};
use crate::http::response::{Json, created};
use crate::http::{App, Caller};
use crate::model::{Admission, ContestStatus, Repeat};
use crate::service::contests::{ContestFilter, ContestPlan, ContestUpdate, ContestView, Deals, OwnDeal};
use crate::service::views::GameView;
use crate::service::{Page, Result, Viewer};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_contests))
        .routes(routes!(get_contest))
        .routes(routes!(enter_contest, list_own_deals))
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
    /// From 1. Without it you get your unfinished game, or else the first deal that you have not begun.
    deal: Option<u64>,
    /// Without a token: the name of the player that this request makes.
    name: Option<String>,
}

/// How many deals there are, or the options that each adds to the contest's.
#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a number from 1 to 1000, or an array of option objects")]
enum DealsField {
    Count(u64),
    #[schema(value_type = Vec<Object>)]
    Listed(Vec<Map<String, Value>>),
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"id": "weekly", "kind": "2048", "deals": 3, "repeat": "week"})))]
struct NewContest {
    /// Up to 40 letters, digits and hyphens.
    id: String,
    name: Option<String>,
    #[schema(value_type = String, required)]
    kind: Option<Box<RawValue>>,
    #[schema(value_type = Option<Object>)]
    options: Option<Map<String, Value>>,
    deals: Option<DealsField>,
    /// The default is now.
    opens_at: Option<Timestamp>,
    /// Send this or `repeat`.
    closes_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "any_case_option")]
    repeat: Option<Repeat>,
    #[serde(default, deserialize_with = "any_case_option")]
    entry: Option<Admission>,
    /// With these, `entry` is `listed`.
    #[schema(value_type = Option<Vec<uuid::Uuid>>)]
    entrants: Option<Vec<PlayerId>>,
    /// Lets the server help with other games of the kind, while the contest is open to a list.
    assists: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a time such as 2026-12-25T10:00:00Z, or \"now\"")]
enum Deadline {
    At(Timestamp),
    Now(Now),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Now {
    Now,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"closes_at": "now"})))]
struct ContestEdit {
    name: Option<String>,
    assists: Option<bool>,
    /// Of a repeating contest, from its next period.
    #[serde(default, deserialize_with = "any_case_option")]
    entry: Option<Admission>,
    /// Replaces the list. Without `entry`, it makes that `listed` at once.
    #[schema(value_type = Option<Vec<uuid::Uuid>>)]
    entrants: Option<Vec<PlayerId>>,
    /// A time, or `now`.
    #[schema(value_type = Option<String>)]
    closes_at: Option<Deadline>,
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

/// Get your game of a deal
///
/// Asking again gives the same game. In an open contest, a request without a token also makes a player.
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
    app.contests.check_may_enter(&contest, caller.player().ok().map(Arc::as_ref)).await?;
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

/// Make a contest
#[utoipa::path(post, path = "/v1/admin/contests", tag = "Admin", security(("admin" = [])), request_body = NewContest,
    responses((status = 201, description = "The contest, or the current period of one that repeats", body = ContestView)))]
async fn create_contest(app: App, admin: Admin, body: Body) -> Result<Response> {
    let NewContest { id, name, kind, options, deals, opens_at, closes_at, repeat, entry, entrants, assists } =
        read_json(body).await?;
    let deals = match deals.unwrap_or(DealsField::Count(1)) {
        DealsField::Count(count) => Deals::Count(count),
        DealsField::Listed(additions) => Deals::Listed(additions),
    };
    let (kind, options) = (kind_named(&app.kinds, kind.as_deref()).await?, options.unwrap_or_default());
    let contest = app
        .contests
        .create(ContestPlan {
            id,
            name,
            kind,
            options,
            deals,
            opens_at,
            closes_at,
            repeat,
            entry,
            entrants,
            assists: assists.unwrap_or(false),
        })
        .await?;
    admin.log("create contest", &contest.series);
    Ok(created(format!("/v1/contests/{}", contest.series), Json(app.contests.view(&contest, Viewer::Admin).await?)))
}

/// Change a contest that has not closed
#[utoipa::path(patch, path = "/v1/admin/contests/{id}", tag = "Admin", security(("admin" = [])), params(("id" = String, Path)), request_body = ContestEdit,
    responses((status = 200, description = "The contest", body = ContestView)))]
async fn edit_contest(app: App, admin: Admin, Segment(id): Segment, body: Body) -> Result<Json<ContestView>> {
    let contest = app.contests.find_for_admin(&id).await?;
    let ContestEdit { name, assists, entry, entrants, closes_at } = read_json(body).await?;
    let closes_at = closes_at.map(|deadline| if let Deadline::At(time) = deadline { Some(time) } else { None });
    let contest = app.contests.edit(&contest, ContestUpdate { name, entry, entrants, closes_at, assists }).await?;
    admin.log("change contest", &contest.series);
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
    admin.log("delete contest", &contest.series);
    Ok(StatusCode::NO_CONTENT)
}
