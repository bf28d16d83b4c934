//! Ratings, by player and by game. Their boards are leaderboards like any other.

use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::access::ViewedGame;
use super::kinds::PageParams;
use crate::engine::PlayerId;
use crate::engine::ratings::Unrated;
use crate::http::App;
use crate::http::extract::{Id, Params};
use crate::http::response::Json;
use crate::service::ranking::ratings::{ChangeView, RatingView};
use crate::service::{Page, Result};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_ratings)).routes(routes!(list_rating_changes))
}

#[derive(Serialize, ToSchema)]
struct GameRatings {
    #[serde(flatten)]
    changes: Page<ChangeView>,
    /// Why a game that played for ratings changed none. Its players get `daily_cap` before the end too.
    unrated: Option<Unrated>,
}

/// List a player's ratings
#[utoipa::path(get, path = "/v1/players/{id}/ratings", tag = "Players", params(("id" = uuid::Uuid, Path), PageParams),
    responses((status = 200, description = "One for each kind in which they have a rated game", body = Page<RatingView>)))]
async fn list_ratings(
    app: App,
    Id(id): Id<PlayerId>,
    Params(params): Params<PageParams>,
) -> Result<Json<Page<RatingView>>> {
    app.players.get(id).await?;
    Ok(Json(app.rankings.ratings(id, params.cursor.as_deref(), params.limit.0).await?))
}

/// List what a game did to its players' ratings
#[utoipa::path(get, path = "/v1/games/{id}/ratings", tag = "Games", params(("id" = uuid::Uuid, Path)),
    responses((status = 200, description = "Best place first; none if the game is not rated", body = GameRatings)))]
async fn list_rating_changes(app: App, ViewedGame { caller, live }: ViewedGame) -> Result<Json<GameRatings>> {
    let position = live.position();
    let unrated = app.commands.rater.unrated(&position, caller.viewer()).await?;
    Ok(Json(GameRatings { changes: app.rankings.rating_changes(position.game().origin.id).await?, unrated }))
}
