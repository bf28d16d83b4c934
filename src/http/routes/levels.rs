//! Packs and their levels.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::kinds::{OfKindParams, PageParams, kind_filter};
use crate::engine::levels::MAX_FILE_BYTES;
use crate::engine::text::quoted;
use crate::http::body::{BodyLimit, read_bytes};
use crate::http::extract::{Params, Segment};
use crate::http::format::{Format, FormatParams};
use crate::http::middleware::authentication::Caller;
use crate::http::response::{Json, TEXT, created, with_body};
use crate::http::{ApiError, Result};
use crate::service::kinds::Kinds;
use crate::service::levels::{Imported, LevelItem, Levels, PackView};
use crate::service::{Error, Missing, Page};

const LEVEL_FILE: BodyLimit = BodyLimit { mebibytes: (MAX_FILE_BYTES >> 20) as u32, memory_factor: 6 };

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(upload_pack, list_packs))
        .routes(routes!(get_pack))
        .routes(routes!(list_levels))
        .routes(routes!(get_level))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct UploadParams {
    #[param(value_type = String, required, example = "sokoban")]
    kind: Option<String>,
    /// The pack's name, if not the one in the file.
    name: Option<String>,
    /// The file's encoding, such as `utf-8` or `shift_jis`. Without it, the server guesses.
    encoding: Option<String>,
}

fn encoding_named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        ApiError::BadRequest(format!(
            "encoding {} is unknown; use a label such as utf-8, windows-1252 or shift_jis",
            quoted(label)
        ))
    })
}

#[derive(Serialize, ToSchema)]
#[schema(as = Level)]
struct LevelView {
    id: String,
    kind: String,
    /// Normalised. For Sokoban, an array of rows.
    #[schema(value_type = Value)]
    map: Box<RawValue>,
    width: usize,
    height: usize,
}

/// Upload a level file
///
/// The body is the file as it is on disk: at most 8 MiB and 20,000 levels.
#[utoipa::path(post, path = "/v1/packs", tag = "Levels", security(("token" = [])), params(UploadParams),
    request_body(content = String, content_type = "text/plain", example = "#####\n#@$.#\n#####\n"),
    responses((status = 201, description = "The pack, and the levels that were skipped", body = Imported)))]
async fn upload_pack(
    State(kinds): State<Arc<Kinds>>,
    State(levels): State<Arc<Levels>>,
    caller: Caller,
    params: Result<Params<UploadParams>>,
    body: Body,
) -> Result<Response> {
    let (uploader, Params(params)) = (caller.writer()?.id, params?);
    let kind = kinds.find(&params.kind.unwrap_or_default()).await?;
    let encoding = params.encoding.as_deref().map(encoding_named).transpose()?;
    let file = read_bytes(body, LEVEL_FILE).await?;
    let imported = levels.import_pack(&*kind, params.name, encoding, &file, uploader).await?;
    Ok(created(format!("/v1/packs/{}", imported.pack.id), Json(imported)))
}

/// List packs, oldest first
#[utoipa::path(get, path = "/v1/packs", tag = "Levels", params(OfKindParams),
    responses((status = 200, description = "A page of packs", body = Page<PackView>)))]
async fn list_packs(
    State(kinds): State<Arc<Kinds>>,
    State(levels): State<Arc<Levels>>,
    Params(params): Params<OfKindParams>,
) -> Result<Json<Page<PackView>>> {
    let kind = kind_filter(&kinds, params.kind.as_deref()).await?;
    Ok(Json(levels.list_packs(kind, params.cursor.as_deref(), params.limit.0).await?))
}

/// Read or export a pack
#[utoipa::path(get, path = "/v1/packs/{id}", tag = "Levels", params(("id" = String, Path, example = "sokoban-starter"), FormatParams),
    responses((status = 200, description = "The pack, or as text a file that imports again", body = PackView)))]
async fn get_pack(State(levels): State<Arc<Levels>>, Segment(id): Segment, format: Format) -> Result<Response> {
    let pack = levels.pack(&id).await?;
    Ok(match format {
        Format::Json => Json(pack).into_response(),
        Format::Text => with_body(TEXT, levels.export_pack(pack).await?),
    })
}

/// List a pack's levels
#[utoipa::path(get, path = "/v1/packs/{id}/levels", tag = "Levels", params(("id" = String, Path, example = "sokoban-starter"), PageParams),
    responses((status = 200, description = "A page of levels", body = Page<LevelItem>)))]
async fn list_levels(
    State(levels): State<Arc<Levels>>,
    caller: Caller,
    Segment(id): Segment,
    Params(params): Params<PageParams>,
) -> Result<Json<Page<LevelItem>>> {
    let (pack, viewer) = (levels.pack(&id).await?, caller.viewer().map(|player| player.id));
    Ok(Json(levels.list(&pack, viewer, params.cursor.as_deref(), params.limit.0, 0).await?))
}

/// Read a level
#[utoipa::path(get, path = "/v1/levels/{id}", tag = "Levels", params(("id" = String, Path)),
    responses((status = 200, description = "The level", body = LevelView)))]
async fn get_level(State(levels): State<Arc<Levels>>, Segment(id): Segment) -> Result<Json<LevelView>> {
    let unknown = || Missing::Level(id.clone());
    let level = levels.find(&id).await?.ok_or_else(unknown)?;
    let map = levels.map(&level).await?;
    let json = RawValue::from_string(map.json).map_err(|_| Error::Damaged("the level's map is not JSON".into()))?;
    Ok(Json(LevelView { id: map.id, kind: level.kind, map: json, width: map.width, height: map.height }))
}
