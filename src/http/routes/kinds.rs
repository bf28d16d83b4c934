//! The kinds of game.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::engine::{AnyKind, Catalog};
use crate::http::Result;
use crate::http::extract::{Limit, Params, text_of};
use crate::http::response::Json;
use crate::service::{Page, cursor};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(list_kinds))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct PageParams {
    #[serde(default)]
    pub(super) limit: Limit,
    pub(super) cursor: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct OfKindParams {
    pub(super) kind: Option<String>,
    #[serde(default)]
    pub(super) limit: Limit,
    pub(super) cursor: Option<String>,
}

/// The kind in a body. `2048` is understood without its quotes, too.
pub(super) fn kind_named(catalog: &Catalog, kind: Option<&RawValue>) -> Result<Arc<dyn AnyKind>> {
    let id = kind.map(|kind| text_of("kind", kind)).transpose()?;
    Ok(catalog.find(&id.unwrap_or_default())?.clone())
}

/// The id of the kind that a list is filtered by.
pub(crate) fn kind_filter(catalog: &Catalog, kind: Option<&str>) -> Result<Option<&'static str>> {
    Ok(kind.map(|kind| catalog.find(kind)).transpose()?.map(|kind| kind.about().id))
}

#[derive(Serialize, ToSchema)]
struct PlayerRange {
    min: usize,
    max: usize,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Kind)]
struct KindView {
    #[schema(examples("2048"))]
    id: &'static str,
    name: &'static str,
    players: PlayerRange,
    /// A JSON Schema of the game's `options`.
    #[schema(value_type = Object)]
    options_schema: Value,
    /// A JSON Schema of the game's `state`.
    #[schema(value_type = Object)]
    state_schema: Value,
    move_help: &'static str,
    rules_text: &'static str,
}

/// List the kinds of game
#[utoipa::path(get, path = "/v1/kinds", tag = "Games", params(PageParams),
    responses((status = 200, description = "A page of kinds", body = Page<KindView>)))]
async fn list_kinds(
    State(catalog): State<Arc<Catalog>>,
    Params(params): Params<PageParams>,
) -> Result<Json<Page<KindView>>> {
    let skipped: usize = cursor::read("kinds", params.cursor.as_deref())?.unwrap_or(0);
    let kinds = catalog.current().skip(skipped).map(|kind| {
        let about = kind.about();
        KindView {
            id: about.id,
            name: about.name,
            players: PlayerRange { min: about.min_seats, max: about.max_seats },
            options_schema: kind.options_schema(),
            state_schema: kind.state_schema(),
            move_help: about.move_help,
            rules_text: about.rules_text,
        }
    });
    Ok(Json(Page::cut(kinds.collect(), params.limit.0, |_| cursor::write("kinds", &(skipped + params.limit.0)))))
}
