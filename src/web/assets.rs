//! Scripts, styles and pictures, from inside the binary.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::http::no_route;

#[derive(rust_embed::Embed)]
#[folder = "src/web/assets"]
struct Assets;

pub(super) async fn serve(uri: Uri, headers: HeaderMap) -> Response {
    let Some(file) = uri.path().strip_prefix("/assets/").and_then(Assets::get) else {
        return no_route(uri).await.into_response();
    };
    let tag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..12]));
    // Browsers ask each time, so an upgrade never leaves them with a mixture of old and new scripts.
    let caching = [(header::ETAG, tag.as_str()), (header::CACHE_CONTROL, "no-cache")];
    if headers.get(header::IF_NONE_MATCH).is_some_and(|known| known.as_bytes().ends_with(tag.as_bytes())) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    (caching, [(header::CONTENT_TYPE, file.metadata.mimetype().to_owned())], Body::from(file.data)).into_response()
}

/// The address of one of a game's own files, if it has that file.
pub(super) fn of_game(kind: &str, file: &str) -> Option<String> {
    let path = format!("games/{kind}/{file}");
    Assets::get(&path).map(|_| format!("/assets/{path}"))
}

/// The same, or else the address of the file that serves for any game.
pub(super) fn of_game_or_plain(kind: &str, file: &str) -> String {
    of_game(kind, file).unwrap_or_else(|| format!("/assets/games/plain/{file}"))
}
