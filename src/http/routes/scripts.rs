//! Games in JavaScript: uploading them, and fetching their files.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use super::access::Admin;
use super::kinds::{KindView, PageParams};
use crate::engine::text::quoted;
use crate::http::App;
use crate::http::body::{BodyLimit, read_bytes};
use crate::http::extract::Params;
use crate::http::extract::Segment;
use crate::http::response::{Json, created, revalidated};
use crate::service::kinds::PageFile;
use crate::service::{Code, Page, Result};

const FILE: BodyLimit = BodyLimit { mebibytes: 1, memory_factor: 8 };
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";
/// The content security policy of a game's files. Without it, an SVG could run a script that reads the site's tokens.
const FILE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(get_rules)).routes(routes!(get_file))
}

pub(super) fn admin_routes() -> Routes {
    Routes::new()
        .routes(routes!(list_scripts))
        .routes(routes!(put_kind, delete_kind))
        .routes(routes!(put_file, delete_file))
}

/// Keeps a game's file from running a script when it is opened by itself.
pub(super) fn sandboxed(file: Response) -> Response {
    ([(header::CONTENT_SECURITY_POLICY, FILE_POLICY), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")], file)
        .into_response()
}

fn file_response(request: &HeaderMap, content_type: &str, content: Vec<u8>) -> Response {
    sandboxed(revalidated(request, Sha256::digest(&content).into(), content_type, content))
}

/// Fetch a version of a game's rules.js
///
/// Byte for byte, as `turnkeep verify --rules` needs it.
#[utoipa::path(get, path = "/v1/kinds/{id}/rules/{version}", tag = "Scripts", params(("id" = String, Path), ("version" = u32, Path)),
    responses((status = 200, description = "The file", content_type = "text/javascript", body = String)))]
async fn get_rules(
    app: App,
    Segment((id, version)): Segment<(String, String)>,
    headers: HeaderMap,
) -> Result<Response> {
    let no_number =
        |_| Code::BadRequest.with(format!("the version {} in the path is no whole number", quoted(&version)));
    Ok(file_response(&headers, JAVASCRIPT, app.kinds.rules_file(&id, version.parse().map_err(no_number)?).await?))
}

/// Fetch a game's board.js, board.css or art.svg
#[utoipa::path(get, path = "/v1/kinds/{id}/files/{name}", tag = "Scripts", params(("id" = String, Path), ("name" = String, Path, example = "board.js")),
    responses((status = 200, description = "The file", content((String = "text/javascript"), (String = "text/css"), (String = "image/svg+xml")))))]
async fn get_file(app: App, Segment((id, name)): Segment<(String, String)>, headers: HeaderMap) -> Result<Response> {
    let file = name.parse()?;
    let content_type = match file {
        PageFile::Script => JAVASCRIPT,
        PageFile::Style => "text/css; charset=utf-8",
        PageFile::Art => "image/svg+xml",
    };
    Ok(file_response(&headers, content_type, app.kinds.file(&id, file).await?))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Script)]
struct ScriptView {
    id: &'static str,
    name: &'static str,
    /// The newest version of the script's rules.
    rules: u32,
    retired: bool,
}

/// List the games in JavaScript, retired ones too
#[utoipa::path(get, path = "/v1/admin/kinds", tag = "Scripts", security(("admin" = [])), params(PageParams),
    responses((status = 200, description = "A page of them", body = Page<ScriptView>)))]
async fn list_scripts(app: App, _: Admin, Params(params): Params<PageParams>) -> Result<Json<Page<ScriptView>>> {
    let page = Page::among(app.kinds.scripts().await?, "scripts", params.cursor.as_deref(), params.limit.0)?;
    Ok(Json(page.map(|(kind, retired)| ScriptView {
        id: kind.about().id,
        name: kind.about().name,
        rules: kind.about().version,
        retired,
    })))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct UploadParams {
    /// Also moves open contests to this version, and each unfinished game whose history leads to the same state under it.
    #[serde(default)]
    upgrade: bool,
}

#[derive(Serialize, ToSchema)]
struct UploadedKind {
    #[serde(flatten)]
    kind: KindView,
    /// How many unfinished games the request has moved to this version.
    upgraded: u64,
    /// How many unfinished games stay on an earlier version.
    kept: u64,
}

/// Upload a game's rules.js
///
/// It is loaded and checked, and one game is started and drawn. New games get this version, and others keep theirs unless you `upgrade` them.
#[utoipa::path(put, path = "/v1/admin/kinds/{id}", tag = "Scripts", security(("admin" = [])), params(("id" = String, Path), UploadParams),
    request_body(content = String, content_type = "text/javascript", description = "An ES module of up to 1 MiB, with no imports"),
    responses((status = 201, description = "The kind, at its next rules version", body = UploadedKind),
        (status = 200, description = "The kind, whose newest version has these bytes already", body = UploadedKind)))]
async fn put_kind(
    app: App,
    admin: Admin,
    Segment(id): Segment,
    Params(params): Params<UploadParams>,
    body: Body,
) -> Result<Response> {
    let upload = app.kinds.install(Some(&id), &read_bytes(body, FILE).await?).await?;
    admin.log("upload rules", upload.kind.about().id).await;
    let mut upgraded = 0;
    if params.upgrade {
        app.contests.upgrade(&upload.kind).await?;
        upgraded = app.commands.upgrade_games(&upload.kind).await?;
    }
    let kept = app.commands.count_outdated(&*upload.kind).await?;
    let kind = Json(UploadedKind { kind: KindView::from(&upload.kind), upgraded, kept });
    Ok(if upload.is_new {
        created(format!("/v1/kinds/{}", upload.kind.about().id), kind)
    } else {
        kind.into_response()
    })
}

/// Retire a game
///
/// It takes no new games until its next upload. Its games go on, and they and its leaderboards stay readable.
#[utoipa::path(delete, path = "/v1/admin/kinds/{id}", tag = "Scripts", security(("admin" = [])), params(("id" = String, Path)),
    responses((status = 204, description = "The kind is retired")))]
async fn delete_kind(app: App, admin: Admin, Segment(id): Segment) -> Result<StatusCode> {
    app.kinds.retire(&id).await?;
    admin.log("retire kind", id.trim()).await;
    Ok(StatusCode::NO_CONTENT)
}

/// Upload a game's board.js, board.css or art.svg
#[utoipa::path(put, path = "/v1/admin/kinds/{id}/files/{name}", tag = "Scripts", security(("admin" = [])),
    params(("id" = String, Path), ("name" = String, Path, example = "board.js")),
    request_body(content = String, content_type = "text/plain", description = "The file, of up to 1 MiB"),
    responses((status = 204, description = "The file is stored")))]
async fn put_file(
    app: App,
    admin: Admin,
    Segment((id, name)): Segment<(String, String)>,
    body: Body,
) -> Result<StatusCode> {
    app.kinds.set_file(&id, name.parse()?, Some(&read_bytes(body, FILE).await?)).await?;
    admin.log("upload file", format!("{}/{name}", id.trim())).await;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a game's board.js, board.css or art.svg
#[utoipa::path(delete, path = "/v1/admin/kinds/{id}/files/{name}", tag = "Scripts", security(("admin" = [])),
    params(("id" = String, Path), ("name" = String, Path, example = "board.js")),
    responses((status = 204, description = "The game has no such file")))]
async fn delete_file(app: App, admin: Admin, Segment((id, name)): Segment<(String, String)>) -> Result<StatusCode> {
    app.kinds.set_file(&id, name.parse()?, None).await?;
    admin.log("delete file", format!("{}/{name}", id.trim())).await;
    Ok(StatusCode::NO_CONTENT)
}
