//! Which other sites' pages may call the API.

use std::time::Duration;

use axum::http::{HeaderName, HeaderValue, Method, header};
use tower_http::cors::{AllowOrigin, CorsLayer};
use url::{Position, Url};

use crate::engine::text::quoted;

/// The origins that are listed by name, and not by a wildcard.
pub(super) fn named(origins: &[&str]) -> Vec<HeaderValue> {
    origins.iter().filter_map(|text| read_origin(text).ok()).collect()
}

/// The CORS layer that allows these origins, or any origin if none is listed.
pub(super) fn layer(origins: &[&str]) -> Result<CorsLayer, String> {
    let allowed = if origins.is_empty() || origins.iter().any(|&text| matches!(text, "*" | "any")) {
        AllowOrigin::any()
    } else {
        AllowOrigin::list(origins.iter().copied().map(read_origin).collect::<Result<Vec<_>, _>>()?)
    };
    let [last_event_id, request_id, next_cursor] =
        ["last-event-id", "x-request-id", "x-next-cursor"].map(HeaderName::from_static);
    let of_api = [header::AUTHORIZATION, header::CONTENT_TYPE, last_event_id, request_id.clone()];
    let of_mcp = ["mcp-protocol-version", "mcp-method", "mcp-name"].map(HeaderName::from_static);
    Ok(CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([&of_api[..], &of_mcp].concat())
        .expose_headers([header::DATE, header::LOCATION, header::RETRY_AFTER, request_id, next_cursor])
        .max_age(Duration::from_hours(2)))
}

/// Normalises an origin to how browsers write it, since origins are compared as text.
fn read_origin(text: &str) -> Result<HeaderValue, String> {
    if text.contains('*') {
        return Err(format!(
            "--cors-origin has no patterns such as {}; list each origin, or allow all with *",
            quoted(text)
        ));
    }
    let is_bare = |url: &Url| {
        url.has_host()
            && url[Position::BeforeUsername..Position::BeforeHost].is_empty()
            && url[Position::BeforePath..].trim_matches('/').is_empty()
    };
    let url = Url::parse(&text.to_lowercase()).ok().filter(is_bare);
    url.and_then(|url| url[..Position::AfterPort].parse().ok())
        .ok_or_else(|| format!("--cors-origin takes origins such as https://game.example, or *, not {}", quoted(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_written_as_browsers_write_it_or_refused() {
        for (text, origin) in [
            ("https://A.example:443/", "https://a.example"),
            ("http://localhost:80", "http://localhost"),
            ("http://[0::1]:3000", "http://[::1]:3000"),
            ("https://bücher.example", "https://xn--bcher-kva.example"),
            ("capacitor://localhost", "capacitor://localhost"),
        ] {
            assert_eq!(read_origin(text).unwrap(), origin);
        }
        for text in
            ["https://*.a.example", "a.example", "a.example:80", "https://a.example/app", "https://ada@a.example"]
        {
            assert!(read_origin(text).is_err(), "{text}");
        }
    }
}
