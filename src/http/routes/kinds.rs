//! The kinds of game.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::engine::{AnyKind, RulesHash};
use crate::http::App;
use crate::http::extract::{Limit, Params, Segment, text_of};
use crate::http::response::Json;
use crate::service::kinds::Kinds;
use crate::service::{Page, Result};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(list_kinds)).routes(routes!(get_kind))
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

/// Finds the kind that a request's body names. `2048` is understood without its quotes, too.
pub(super) async fn kind_named(kinds: &Kinds, kind: Option<&RawValue>) -> Result<Arc<dyn AnyKind>> {
    let id = kind.map(|kind| text_of("kind", kind)).transpose()?;
    kinds.find(&id.unwrap_or_default()).await
}

/// The id of the kind that a list is filtered by.
pub(crate) async fn kind_filter(kinds: &Kinds, kind: Option<&str>) -> Result<Option<&'static str>> {
    let Some(kind) = kind else { return Ok(None) };
    Ok(Some(kinds.find_played(kind).await?.about().id))
}

#[derive(Serialize, ToSchema)]
struct PlayerRange {
    min: usize,
    max: usize,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Kind)]
pub(super) struct KindView {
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
    /// The newest version of the kind's rules, which new games get.
    rules: u32,
    /// The SHA-256 of the newest version's `rules.js`; null for a game in Rust.
    #[schema(value_type = Option<String>)]
    rules_hash: Option<RulesHash>,
    /// The edition of the runtime that this version of a script runs under; null for a game in Rust.
    edition: Option<u32>,
}

impl From<&Arc<dyn AnyKind>> for KindView {
    fn from(kind: &Arc<dyn AnyKind>) -> Self {
        let about = kind.about();
        Self {
            id: about.id,
            name: about.name,
            players: PlayerRange { min: about.min_seats, max: about.max_seats },
            options_schema: kind.options_schema(),
            state_schema: kind.state_schema(),
            move_help: about.move_help,
            rules_text: about.rules_text,
            rules: about.version,
            rules_hash: kind.rules_hash(),
            edition: kind.edition(),
        }
    }
}

/// List the kinds of game
#[utoipa::path(get, path = "/v1/kinds", tag = "Games", params(PageParams),
    responses((status = 200, description = "A page of kinds", body = Page<KindView>)))]
async fn list_kinds(app: App, Params(params): Params<PageParams>) -> Result<Json<Page<KindView>>> {
    let page = Page::among(app.kinds.current().await?, "kinds", params.cursor.as_deref(), params.limit.0)?;
    Ok(Json(page.map(|kind| KindView::from(&kind))))
}

/// Fetch a kind of game
#[utoipa::path(get, path = "/v1/kinds/{id}", tag = "Games", params(("id" = String, Path, example = "2048")),
    responses((status = 200, description = "The kind", body = KindView)))]
async fn get_kind(app: App, Segment(id): Segment) -> Result<Json<KindView>> {
    Ok(Json((&app.kinds.get(&id).await?).into()))
}
