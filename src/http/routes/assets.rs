//! The pictures, sounds and fonts of games in JavaScript.

use std::ops::{Bound, Range};

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use headers::{AcceptRanges, ContentRange, HeaderMapExt, IfRange};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::access::Admin;
use super::kinds::PageParams;
use super::scripts::sandboxed;
use crate::http::App;
use crate::http::body::{BodyLimit, read_bytes};
use crate::http::extract::{Params, Segment};
use crate::http::response::{Json, entity_tag, is_cached, revalidated};
use crate::service::kinds::{ASSET_MEBIBYTES, AssetPath};
use crate::service::{Missing, Page, Result};

const ASSET: BodyLimit = BodyLimit { mebibytes: ASSET_MEBIBYTES, memory_factor: 4 };

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(get_asset))
}

pub(super) fn admin_routes() -> Routes {
    Routes::new().routes(routes!(list_assets)).routes(routes!(put_asset, delete_asset))
}

/// The one range of a file that a request asks for. Any other wish gets the whole file, as HTTP allows.
fn wanted_part(request: &HeaderMap, hash: [u8; 32], length: u64) -> Option<Range<u64>> {
    if request.typed_get::<IfRange>().is_some_and(|known| known.is_modified(Some(&entity_tag(hash)), None)) {
        return None;
    }
    let part = match Vec::from_iter(request.typed_get::<headers::Range>()?.satisfiable_ranges(length).take(2))[..] {
        [(Bound::Included(first), Bound::Included(last))] => first..last.saturating_add(1).min(length),
        [(Bound::Included(first), Bound::Unbounded)] => first..length,
        _ => return None,
    };
    (!part.is_empty()).then_some(part)
}

/// Fetch a game's picture, sound or font
///
/// It has the media type of its extension, and an `ETag`.
#[utoipa::path(get, path = "/v1/kinds/{id}/files/assets/{*path}", tag = "Scripts",
    params(("id" = String, Path), ("path" = String, Path, example = "dice/six.png")),
    responses((status = 200, description = "The file", content_type = "application/octet-stream"),
        (status = 206, description = "The one part that `Range` names", content_type = "application/octet-stream")))]
async fn get_asset(app: App, Segment((id, path)): Segment<(String, String)>, request: HeaderMap) -> Result<Response> {
    let path: AssetPath = path.parse().map_err(|_| Missing::Asset(path))?;
    let asset = app.kinds.asset(&id, &path).await?;
    if is_cached(&request, asset.hash) {
        return Ok(sandboxed(revalidated(&request, asset.hash, path.media_type, ())));
    }
    let stored = app.kinds.asset_content(&asset).await?;
    let length = stored.content.len() as u64;
    // Safari plays no sound from a server that gives no ranges.
    let part = wanted_part(&request, stored.hash, length);
    let content = match &part {
        Some(part) => stored.content[part.start as usize..part.end as usize].to_vec(),
        None => stored.content,
    };
    let mut response = sandboxed(revalidated(&request, stored.hash, path.media_type, content));
    response.headers_mut().typed_insert(AcceptRanges::bytes());
    if let Some(range) = part.and_then(|part| ContentRange::bytes(part, length).ok())
        && response.status().is_success()
    {
        response.headers_mut().typed_insert(range);
        *response.status_mut() = StatusCode::PARTIAL_CONTENT;
    }
    Ok(response)
}

#[derive(Serialize, ToSchema)]
#[schema(as = Asset)]
struct AssetView {
    /// The asset's path within `assets/`.
    path: String,
    /// The asset's length in bytes.
    size: u32,
    sha256: String,
}

/// List a game's pictures, sounds and fonts
#[utoipa::path(get, path = "/v1/admin/kinds/{id}/assets", tag = "Scripts", security(("admin" = [])), params(("id" = String, Path), PageParams),
    responses((status = 200, description = "A page of them", body = Page<AssetView>)))]
async fn list_assets(app: App, _: Admin, Segment(id): Segment, Params(params): Params<PageParams>) -> Result<Response> {
    let page = Page::among(app.kinds.assets(&id).await?, "assets", params.cursor.as_deref(), params.limit.0)?;
    let page = page.map(|asset| AssetView { path: asset.path, size: asset.size, sha256: hex::encode(asset.hash) });
    Ok(Json(page).into_response())
}

/// Upload a game's picture, sound or font
///
/// A game has up to 200. The path's extension gives the media type, and one of any other sort of file is refused.
#[utoipa::path(put, path = "/v1/admin/kinds/{id}/files/assets/{*path}", tag = "Scripts", security(("admin" = [])),
    params(("id" = String, Path), ("path" = String, Path, example = "dice/six.png")),
    request_body(content = String, content_type = "application/octet-stream", description = "The file, of up to 4 MiB"),
    responses((status = 204, description = "The file is stored")))]
async fn put_asset(
    app: App,
    admin: Admin,
    Segment((id, path)): Segment<(String, String)>,
    body: Body,
) -> Result<StatusCode> {
    // The body is read first, so that a client that is still sending hears why its path is refused.
    let content = read_bytes(body, ASSET).await?;
    app.kinds.set_asset(&id, &path.parse()?, Some(content.into())).await?;
    admin.log("upload file", format!("{}/assets/{path}", id.trim())).await;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a game's picture, sound or font
#[utoipa::path(delete, path = "/v1/admin/kinds/{id}/files/assets/{*path}", tag = "Scripts", security(("admin" = [])),
    params(("id" = String, Path), ("path" = String, Path, example = "dice/six.png")),
    responses((status = 204, description = "The game has no such file")))]
async fn delete_asset(app: App, admin: Admin, Segment((id, path)): Segment<(String, String)>) -> Result<StatusCode> {
    let asset = path.parse().map_err(|_| Missing::Asset(path.clone()))?;
    app.kinds.set_asset(&id, &asset, None).await?;
    admin.log("delete file", format!("{}/assets/{path}", id.trim())).await;
    Ok(StatusCode::NO_CONTENT)
}
