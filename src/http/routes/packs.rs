//! Packs: uploading, finding, changing and deleting them.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use encoding_rs::Encoding;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::access::Admin;
use super::kinds::kind_filter;
use crate::engine::PlayerId;
use crate::engine::json::any_case_option;
use crate::engine::levels::{MAX_FILE_BYTES, Naming};
use crate::engine::text::{folded, quoted};
use crate::http::body::{BodyLimit, read_bytes, read_json};
use crate::http::extract::{Limit, Params, Segment, nullable};
use crate::http::format::{Format, FormatParams};
use crate::http::response::{Json, TEXT, created, with_body};
use crate::http::{App, Caller};
use crate::model::{Pack, PackFilter};
use crate::service::levels::{FileMaps, Imported, Levels, PackFile, read_maps};
use crate::service::{Code, Page, Result, Viewer};

const LEVEL_FILE: BodyLimit = BodyLimit { mebibytes: (MAX_FILE_BYTES >> 20) as u32, memory_factor: 6 };

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(upload_pack, list_packs)).routes(routes!(
        get_pack,
        replace_pack,
        edit_pack,
        withdraw_pack
    ))
}

pub(super) fn admin_routes() -> Routes {
    Routes::new().routes(routes!(read_level_file))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ReadParams {
    #[param(value_type = String, required, example = "sokoban")]
    kind: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct UploadParams {
    #[param(value_type = String, required, example = "sokoban")]
    kind: Option<String>,
    /// The pack's name, if not the one in the file.
    name: Option<String>,
    /// The pack's name if neither `name` nor the file gives one, such as the file's own name.
    fallback_name: Option<String>,
    /// The file's encoding, such as `utf-8` or `shift_jis`. Without it, the server guesses.
    encoding: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ReplaceParams {
    /// The pack's new name, if not the one in the file.
    name: Option<String>,
    /// The file's encoding. Without it, the server guesses.
    encoding: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum PackOrder {
    Oldest,
    Newest,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListParams {
    kind: Option<String>,
    #[param(value_type = Option<uuid::Uuid>)]
    uploader: Option<PlayerId>,
    /// Lists only packs whose name starts with this, in any letter case.
    name: Option<String>,
    /// The order of the packs. The default is `oldest` first.
    #[serde(default, deserialize_with = "any_case_option")]
    #[param(inline)]
    sort: Option<PackOrder>,
    #[serde(default)]
    limit: Limit,
    cursor: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "First steps", "author": "Ada"})))]
struct PackEdit {
    name: Option<String>,
    /// The pack's author. Null or an empty text removes the author.
    #[serde(default, deserialize_with = "nullable")]
    #[schema(value_type = Option<String>)]
    author: Option<Option<String>>,
}

fn encoding_named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Code::BadRequest.with(format!(
            "encoding {} is unknown; use a label such as utf-8, windows-1252 or shift_jis",
            quoted(label)
        ))
    })
}

/// Upload a level file
///
/// The body is the file as it is on disk: at most 8 MiB and 20,000 levels.
#[utoipa::path(post, path = "/v1/packs", tag = "Levels", security(("token" = [])), params(UploadParams),
    request_body(content = String, content_type = "text/plain", example = "#####\n#@$.#\n#####\n"),
    responses((status = 201, description = "The pack, and the levels that were skipped", body = Imported)))]
async fn upload_pack(app: App, caller: Caller, params: Result<Params<UploadParams>>, body: Body) -> Result<Response> {
    let (uploader, Params(params)) = (caller.writer()?.id, params?);
    let kind = app.kinds.find(&params.kind.unwrap_or_default()).await?;
    let encoding = params.encoding.as_deref().map(encoding_named).transpose()?;
    let naming = Naming { name: params.name, fallback_name: params.fallback_name, fallback_author: None };
    let file = PackFile { bytes: &read_bytes(body, LEVEL_FILE).await?, encoding, naming };
    let imported = app.levels.store_file(&*kind, file, uploader, None).await?;
    Ok(created(format!("/v1/packs/{}", imported.pack.id), Json(imported)))
}

/// Read the maps in a level file
///
/// Nothing is stored, so that they can become the secret deals of a contest.
#[utoipa::path(post, path = "/v1/admin/maps", tag = "Admin", security(("admin" = [])), params(ReadParams),
    request_body(content = String, content_type = "text/plain", example = "#####\n#@$.#\n#####\n"),
    responses((status = 200, description = "The maps, and the levels that were skipped", body = FileMaps)))]
async fn read_level_file(app: App, _: Admin, Params(params): Params<ReadParams>, body: Body) -> Result<Json<FileMaps>> {
    let (kind, bytes) = (app.kinds.find(&params.kind.unwrap_or_default()).await?, read_bytes(body, LEVEL_FILE).await?);
    let read = move || read_maps(&*kind, PackFile { bytes: &bytes, ..PackFile::default() });
    Ok(Json(tokio::task::spawn_blocking(read).await??))
}

/// List packs
#[utoipa::path(get, path = "/v1/packs", tag = "Levels", params(ListParams), responses((status = 200, description = "A page of packs", body = Page<Pack>)))]
async fn list_packs(app: App, caller: Caller, Params(params): Params<ListParams>) -> Result<Json<Page<Pack>>> {
    let filter = PackFilter {
        kind: kind_filter(&app.kinds, params.kind.as_deref()).await?,
        uploader: params.uploader,
        name: params.name.as_deref().map(folded),
        with_hidden: caller.viewer().is_admin(),
        newest_first: params.sort == Some(PackOrder::Newest),
    };
    Ok(Json(app.levels.list_packs(&filter, params.cursor.as_deref(), params.limit.0).await?))
}

/// Read or export a pack
#[utoipa::path(get, path = "/v1/packs/{id}", tag = "Levels", params(("id" = String, Path, example = "sokoban-starter"), FormatParams),
    responses((status = 200, description = "The pack, or as text a file that imports again", body = Pack)))]
async fn get_pack(app: App, caller: Caller, Segment(id): Segment, format: Format) -> Result<Response> {
    let pack = app.levels.pack(&id, caller.viewer()).await?;
    Ok(match format {
        Format::Json => Json(pack).into_response(),
        Format::Text => with_body(TEXT, app.levels.export_pack(pack).await?),
    })
}

/// Replace the levels of your pack
///
/// The body is a level file, as for an upload. A level that stays keeps its id, its leaderboards and its games.
#[utoipa::path(put, path = "/v1/packs/{id}", tag = "Levels", security(("token" = [])), params(("id" = String, Path), ReplaceParams),
    request_body(content = String, content_type = "text/plain", example = "#####\n#@$.#\n#####\n"),
    responses((status = 200, description = "The pack, and the levels that were skipped", body = Imported)))]
async fn replace_pack(
    app: App,
    caller: Caller,
    Segment(id): Segment,
    params: Result<Params<ReplaceParams>>,
    body: Body,
) -> Result<Json<Imported>> {
    let (pack, Params(params)) = (own_pack(&app.levels, &caller, &id).await?, params?);
    let encoding = params.encoding.as_deref().map(encoding_named).transpose()?;
    let file = PackFile {
        bytes: &read_bytes(body, LEVEL_FILE).await?,
        encoding,
        naming: Naming { name: params.name, ..Naming::default() },
    };
    Ok(Json(app.levels.replace_pack(pack, file, caller.player()?.id).await?))
}

/// Change the name or author of your pack
#[utoipa::path(patch, path = "/v1/packs/{id}", tag = "Levels", security(("token" = [])), params(("id" = String, Path)), request_body = PackEdit,
    responses((status = 200, description = "The pack", body = Pack)))]
async fn edit_pack(app: App, caller: Caller, Segment(id): Segment, body: Body) -> Result<Json<Pack>> {
    let pack = own_pack(&app.levels, &caller, &id).await?;
    let PackEdit { name, author } = read_json(body).await?;
    Ok(Json(app.levels.edit_pack(pack, name, author).await?))
}

/// Delete your pack
///
/// Games of its levels go on, without its name and titles.
#[utoipa::path(delete, path = "/v1/packs/{id}", tag = "Levels", security(("token" = [])), params(("id" = String, Path)),
    responses((status = 204, description = "The pack is gone")))]
async fn withdraw_pack(app: App, caller: Caller, Segment(id): Segment) -> Result<StatusCode> {
    app.levels.delete_pack(own_pack(&app.levels, &caller, &id).await?).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn own_pack(levels: &Levels, caller: &Caller, id: &str) -> Result<Pack> {
    levels.pack_to_change(id, Viewer::Player(caller.writer()?.id)).await
}
