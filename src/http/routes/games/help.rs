//! Hints, autoplay and the solver.

use std::ops::RangeInclusive;
use std::time::Duration;

use axum::body::Body;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::moves::VersionBody;
use crate::engine::GameId;
use crate::engine::json::{any_case, any_case_option};
use crate::engine::search::Optimize;
use crate::http::App;
use crate::http::body::read_json;
use crate::http::extract::Params;
use crate::http::format::FormatParams;
use crate::http::middleware::authentication::Caller;
use crate::http::response::Json;
use crate::http::routes::Routes;
use crate::http::routes::access::SeatedPlayer;
use crate::http::routes::kinds::kind_named;
use crate::service::bots::{HelpRequest, Solved, Strategy};
use crate::service::games::LevelChoice;
use crate::service::views::GameView;
use crate::service::{Code, Error, HelpRefusal, Result};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(hint))
        .routes(routes!(autoplay))
        .routes(routes!(solve))
        .routes(routes!(get_help_refusal))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"strategy": "best", "max_moves": 50})))]
struct AutoplayBody {
    #[serde(deserialize_with = "any_case")]
    strategy: Strategy,
    #[schema(default = 100, minimum = 1, maximum = 10_000)]
    max_moves: Option<u64>,
    /// The game's version as you last saw it. If the game has moved on, nothing is played.
    version: Option<u64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"kind": "sokoban", "level": "sokoban-starter/5", "optimize": "pushes"})))]
struct SolveBody {
    #[schema(value_type = String, required)]
    kind: Option<Box<RawValue>>,
    /// The level to solve, as `PACK/NUMBER` or by its id. Send this or `map`.
    level: Option<String>,
    #[schema(value_type = Option<Value>)]
    map: Option<Box<RawValue>>,
    #[serde(default, deserialize_with = "any_case_option")]
    optimize: Option<Optimize>,
    #[schema(default = 2000, minimum = 1, maximum = 30_000)]
    time_ms: Option<u64>,
}

fn within(field: &str, value: u64, range: RangeInclusive<u64>) -> Result<u64> {
    let refusal = || Error::invalid(format!("{field} must be from {} to {}, not {value}", range.start(), range.end()));
    range.contains(&value).then_some(value).ok_or_else(refusal)
}

impl SeatedPlayer {
    async fn help(&self, request: HelpRequest, version: Option<u64>) -> Result<Response> {
        let help = self.caller.app.bots.help(&self.live, self.caller.player()?, request, version);
        let game = self.caller.until_gone(help).await?;
        Ok(self.format.show(&game).await)
    }
}

/// Ask for a hint
///
/// The hint goes on the game's record, and takes it off the unassisted leaderboard.
#[utoipa::path(post, path = "/v1/games/{id}/hint", tag = "Play", security(("token" = [])),
    params(("id" = uuid::Uuid, Path), FormatParams), request_body = Option<VersionBody>,
    responses((status = 200, description = "The game, with `hint`", body = GameView)))]
async fn hint(seated: SeatedPlayer, body: Body) -> Result<Response> {
    let VersionBody { version } = read_json(body).await?;
    seated.help(HelpRequest::Hint, version).await
}

/// Let the server play
///
/// It stops early if the game ends or 10 seconds pass. The game leaves the unassisted leaderboard.
#[utoipa::path(post, path = "/v1/games/{id}/autoplay", tag = "Play", security(("token" = [])),
    params(("id" = uuid::Uuid, Path), FormatParams), request_body = AutoplayBody,
    responses((status = 200, description = "The game, with `applied`", body = GameView)))]
async fn autoplay(seated: SeatedPlayer, body: Body) -> Result<Response> {
    let AutoplayBody { strategy, max_moves, version } = read_json(body).await?;
    let max_moves = within("max_moves", max_moves.unwrap_or(100), 1..=10_000)? as usize;
    seated.help(HelpRequest::Autoplay { strategy, max_moves }, version).await
}

/// Solve a level or a map
#[utoipa::path(post, path = "/v1/solve", tag = "Levels", security(("token" = [])), request_body = SolveBody,
    responses((status = 200, description = "What the search found", body = Solved)))]
async fn solve(app: App, caller: Caller, body: Body) -> Result<Json<Solved>> {
    let player = caller.writer()?;
    let SolveBody { kind, level, map, optimize, time_ms } = read_json(body).await?;
    let kind = kind_named(&app.kinds, kind.as_deref()).await?;
    let time = Duration::from_millis(within("time_ms", time_ms.unwrap_or(2000), 1..=30_000)?);
    Ok(Json(
        caller
            .until_gone(app.bots.solve(player, kind, LevelChoice { level, map }, optimize.unwrap_or_default(), time))
            .await?,
    ))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct HelpParams {
    /// A kind's id, to ask about the rules that hold for all its games. Send this or `game`.
    kind: Option<String>,
    #[param(value_type = Option<uuid::Uuid>)]
    game: Option<GameId>,
}

#[derive(Serialize, ToSchema)]
struct HelpStatus {
    /// The rule that refuses help, or null if help is allowed.
    refusal: Option<HelpRefusal>,
}

/// Ask whether the server would refuse help
///
/// Help is a hint, `best` autoplay, the solver, and a bot at a script's table.
#[utoipa::path(get, path = "/v1/help", tag = "Play", params(HelpParams),
    responses((status = 200, description = "The rule that applies now", body = HelpStatus)))]
async fn get_help_refusal(app: App, caller: Caller, Params(params): Params<HelpParams>) -> Result<Json<HelpStatus>> {
    let refusal = match (params.kind, params.game) {
        (Some(kind), None) => app.commands.help.refusal(&*app.kinds.get(&kind).await?, None).await?,
        (None, Some(id)) => {
            let game = app.games.get_for(id, caller.viewer()).await?.position().game().clone();
            app.commands.help.refusal(&*game.kind, Some(&game)).await?
        }
        _ => return Err(Code::BadRequest.with("send either `kind` or `game`")),
    };
    Ok(Json(HelpStatus { refusal }))
}
