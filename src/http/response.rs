//! Building responses.

use axum::body::Body;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use headers::{CacheControl, ETag, HeaderMapExt, IfNoneMatch};
use serde::Serialize;

pub(super) const JSON: &str = "application/json";
pub(super) const TEXT: &str = "text/plain; charset=utf-8";

pub(crate) fn with_body(content_type: &'static str, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

/// JSON with a line end after it, so that a shell's prompt starts on a line of its own.
pub(super) fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut text = Vec::with_capacity(1024);
    serde_json::to_writer(&mut text, value).expect("every answer can be written as JSON");
    text.push(b'\n');
    text
}

pub(super) struct Json<T>(pub(super) T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        with_body(JSON, json_line(&self.0))
    }
}

pub(super) fn created(location: String, body: impl IntoResponse) -> Response {
    (StatusCode::CREATED, [(header::LOCATION, location)], body).into_response()
}

pub(super) fn entity_tag(sha256: [u8; 32]) -> ETag {
    format!("\"{}\"", hex::encode(&sha256[..12])).parse().expect("hex digits make a tag")
}

/// Whether the client says that it has the file with this hash.
pub(super) fn is_cached(request: &HeaderMap, sha256: [u8; 32]) -> bool {
    request.typed_get::<IfNoneMatch>().is_some_and(|known| !known.precondition_passes(&entity_tag(sha256)))
}

/// Serves a file that browsers must revalidate each time, so that they never mix old and new files.
pub(crate) fn revalidated(
    request: &HeaderMap,
    sha256: [u8; 32],
    content_type: &str,
    content: impl Into<Body>,
) -> Response {
    let mut response = if is_cached(request, sha256) {
        StatusCode::NOT_MODIFIED.into_response()
    } else {
        ([(header::CONTENT_TYPE, content_type)], content.into()).into_response()
    };
    response.headers_mut().typed_insert(entity_tag(sha256));
    response.headers_mut().typed_insert(CacheControl::new().with_no_cache());
    response
}
