//! The levels of packs.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::http::App;
use crate::http::extract::{Limit, Params, Segment, flag};
use crate::http::middleware::authentication::Caller;
use crate::http::response::Json;
use crate::service::levels::LevelItem;
use crate::service::{Error, Missing, Page, Result};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(list_levels)).routes(routes!(get_level))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct LevelsParams {
    /// Adds each level's `map`. Such a page may end early.
    #[serde(default, deserialize_with = "flag")]
    maps: bool,
    #[serde(default)]
    limit: Limit,
    cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Level)]
struct LevelView {
    id: String,
    kind: String,
    /// The level's map, in its normal form. For Sokoban it is an array of rows.
    #[schema(value_type = Value)]
    map: Box<RawValue>,
    width: usize,
    height: usize,
}

/// List a pack's levels
#[utoipa::path(get, path = "/v1/packs/{id}/levels", tag = "Levels", params(("id" = String, Path, example = "sokoban-starter"), LevelsParams),
    responses((status = 200, description = "A page of levels", body = Page<LevelItem>)))]
async fn list_levels(
    app: App,
    caller: Caller,
    Segment(id): Segment,
    Params(params): Params<LevelsParams>,
) -> Result<Json<Page<LevelItem>>> {
    let (pack, viewer) = (app.levels.pack(&id, caller.viewer()).await?, caller.viewer().player());
    if params.maps {
        return Ok(Json(app.levels.list_with_maps(&pack, viewer, params.cursor.as_deref(), params.limit.0).await?));
    }
    Ok(Json(app.levels.list(&pack, viewer, params.cursor.as_deref(), params.limit.0, 0).await?))
}

/// Read a level
#[utoipa::path(get, path = "/v1/levels/{id}", tag = "Levels", params(("id" = String, Path)),
    responses((status = 200, description = "The level", body = LevelView)))]
async fn get_level(app: App, caller: Caller, Segment(id): Segment) -> Result<Json<LevelView>> {
    let unknown = || Missing::Level(id.clone());
    let level = app.levels.find(&id, caller.viewer()).await?.ok_or_else(unknown)?;
    let map = app.levels.map(&level).await?;
    let json = RawValue::from_string(map.json).map_err(|_| Error::Damaged("the level's map is not JSON".into()))?;
    Ok(Json(LevelView { id: map.id, kind: level.kind, map: json, width: map.width, height: map.height }))
}
