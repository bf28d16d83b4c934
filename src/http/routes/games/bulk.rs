//! Many games in one request: a move in each, or all their exports.

use std::collections::HashSet;

use axum::body::Body;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::UtoipaMethodRouterExt;
use utoipa_axum::routes;

use super::moves::read_note;
use crate::engine::json::any_case_option;
use crate::engine::text::{quoted, shortened};
use crate::engine::{GameId, PlayerId, Status, Timestamp};
use crate::http::body::read_json;
use crate::http::error::Problem;
use crate::http::extract::{Params, flag, moment, text_of};
use crate::http::response::Json;
use crate::http::routes::Routes;
use crate::http::routes::kinds::kind_filter;
use crate::http::{App, Caller, ndjson};
use crate::model::GameFilter;
use crate::service::commands::{GameMove, MoveResult};
use crate::service::history::ExportFilter;
use crate::service::{Code, Error, Result};

const MAX_MOVES: usize = 1000;

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(play_in_many_games)).routes(routes!(export_games).layer(ndjson::gzip()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BulkMove {
    #[schema(value_type = uuid::Uuid)]
    game: String,
    #[schema(value_type = String)]
    r#move: Box<RawValue>,
    /// A text of up to 16 KiB, kept with the move. Others see it once the game and its contest are over.
    #[schema(value_type = Option<String>)]
    note: Option<Box<RawValue>>,
    /// The game's version as you last saw it. If the game has moved on, nothing is played in it.
    version: Option<u64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BulkMovesBody {
    #[schema(min_items = 1, max_items = 1000)]
    moves: Vec<BulkMove>,
}

#[derive(Serialize, ToSchema)]
struct MoveRefusal {
    game: String,
    /// Why the move was refused, as the route for one game would answer.
    error: Problem,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum BulkMoveItem {
    Played(MoveResult),
    Refused(Box<MoveRefusal>),
}

#[derive(Serialize, ToSchema)]
struct BulkMovesAnswer {
    /// The result of each move, in the order of the request's `moves`.
    items: Vec<BulkMoveItem>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ExportStatus {
    Finished,
    Active,
    All,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ExportParams {
    kind: Option<String>,
    #[param(value_type = Option<uuid::Uuid>)]
    player: Option<PlayerId>,
    contest: Option<String>,
    /// Which games to export. The default is `finished`.
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    status: Option<ExportStatus>,
    /// Only games with at least this many moves that were not undone.
    min_moves: Option<u32>,
    /// Only games that finished, or were unsealed, at this time or later. An unfinished game goes by its last entry.
    #[serde(default, deserialize_with = "moment")]
    since: Option<Timestamp>,
    /// Only games that finished, or were unsealed, before this time.
    #[serde(default, deserialize_with = "moment")]
    until: Option<Timestamp>,
    /// Resumes the export after the game with this id.
    #[param(value_type = Option<uuid::Uuid>)]
    after: Option<GameId>,
    /// Adds `state` and `score` to each entry of `log`.
    #[serde(default, deserialize_with = "flag")]
    states: bool,
}

impl BulkMove {
    fn read(&self) -> Result<GameMove> {
        let game = self
            .game
            .trim()
            .parse()
            .map_err(|_| Code::BadRequest.with(format!("the id {} is no UUID", quoted(&self.game))))?;
        Ok(GameMove {
            game,
            step: text_of("move", &self.r#move)?,
            note: read_note(self.note.as_deref())?,
            version: self.version,
        })
    }
}

/// Play one move in each of up to 1,000 games
///
/// It answers once all are on disk. One game's refusal leaves the others played.
#[utoipa::path(post, path = "/v1/moves", tag = "Play", security(("token" = [])), request_body = BulkMovesBody,
    responses((status = 200, description = "One item for each move", body = BulkMovesAnswer)))]
async fn play_in_many_games(app: App, caller: Caller, body: Body) -> Result<Json<BulkMovesAnswer>> {
    let player = caller.writer()?;
    let BulkMovesBody { moves } = read_json(body).await?;
    if !(1..=MAX_MOVES).contains(&moves.len()) {
        return Err(Error::invalid(format!("moves must hold from 1 to {MAX_MOVES} moves, not {}", moves.len())));
    }
    let (mut readable, mut named) = (Vec::with_capacity(moves.len()), HashSet::with_capacity(moves.len()));
    let unreadable: Vec<_> = moves.iter().map(|given| given.read().map(|step| readable.push(step)).err()).collect();
    if let Some(twice) = readable.iter().find(|step| !named.insert(step.game)) {
        return Err(Error::invalid(format!("moves names the game {} twice", twice.game)));
    }
    let mut played = app.commands.play_in_many(player, readable).await?.into_iter();
    let item = |(given, unreadable): (BulkMove, Option<Error>)| {
        let result = unreadable.map_or_else(|| played.next(), |error| Some(Err(error)))?;
        let refused = |error: Error| {
            BulkMoveItem::Refused(Box::new(MoveRefusal { game: shortened(&given.game, 40), error: error.into() }))
        };
        Some(result.map_or_else(refused, BulkMoveItem::Played))
    };
    Ok(Json(BulkMovesAnswer { items: moves.into_iter().zip(unreadable).filter_map(item).collect() }))
}

/// Export many games
///
/// One export to a line, in the order of their ids, and gzipped if you accept that. If the server has to break off, the
/// last line is `{"error", "game"}` and the connection is cut.
#[utoipa::path(get, path = "/v1/exports", tag = "Games", params(ExportParams),
    responses((status = 200, description = "The exports", content_type = "application/x-ndjson", body = String)))]
async fn export_games(app: App, caller: Caller, Params(params): Params<ExportParams>) -> Result<Response> {
    let ExportParams { kind, player, contest, status, min_moves, since, until, after, states } = params;
    let contest = match contest {
        Some(id) => Some(app.contests.find(&id).await?.id.clone()),
        None => None,
    };
    let games = GameFilter {
        kind: kind_filter(&app.kinds, kind.as_deref()).await?,
        status: match status {
            None | Some(ExportStatus::Finished) => Some(Status::Finished),
            Some(ExportStatus::Active) => Some(Status::Active),
            Some(ExportStatus::All) => None,
        },
        player,
        contest,
        ..GameFilter::default()
    };
    let filter = ExportFilter {
        games,
        after: after.unwrap_or_default(),
        min_moves: min_moves.unwrap_or(0),
        since,
        until,
        with_states: states,
    };
    ndjson::stream(app.stopping.clone(), app.histories.export_all(filter, caller.viewer()))
}
