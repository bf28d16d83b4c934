//! The pages. They are rendered here, and their scripts use only the public API.

mod assets;
mod game;
mod home;
mod layout;
mod leaderboard;
mod pack;
mod parts;
mod player;
mod plot;

use axum::Router;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use maud::html;

use crate::http::{ApiError, App, Pages, no_route};
use layout::Page;

pub(crate) fn pages() -> Pages {
    let pages = Router::<App>::new()
        .route("/", get(home::show))
        .route("/leaderboards", get(leaderboard::index))
        .route("/leaderboards/{id}", get(leaderboard::show))
        .route("/games/{id}", get(game::show))
        .route("/play/{kind}", get(game::play))
        .route("/design/{kind}", get(game::design))
        .route("/packs", get(pack::index))
        .route("/packs/{id}", get(pack::show))
        .route("/players/{id}", get(player::show))
        .route("/you", get(player::you))
        .fallback(unknown_address);
    Pages { pages, assets: Router::new().route("/assets/{*path}", get(assets::serve)) }
}

type Result<T> = std::result::Result<T, ErrorPage>;

/// Any error, shown as a page.
struct ErrorPage(ApiError);

impl<E: Into<ApiError>> From<E> for ErrorPage {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let detail = self.0.to_string();
        // The problem document's status and headers stand; only its body is replaced.
        let (mut head, _) = self.0.into_response().into_parts();
        let is_lost = matches!(head.status, StatusCode::NOT_FOUND | StatusCode::BAD_REQUEST);
        let title = if is_lost { "There is nothing at this address" } else { "This page cannot be shown just now" };
        let body = html! {
            section.card.stack.notice {
                h1 { (title) }
                p { (parts::sentence(&detail)) "." }
                p.row { a.button.primary href="/" { "Choose a game" } a.button href="/leaderboards" { "See the leaderboards" } }
            }
        };
        let (page, body) = Page::new(title, body).into_response().into_parts();
        head.headers.extend(page.headers);
        Response::from_parts(head, body)
    }
}

/// A browser gets a page, and a program the API's usual problem document.
async fn unknown_address(uri: Uri, headers: HeaderMap) -> Response {
    let accepts_pages = headers
        .get(header::ACCEPT)
        .and_then(|accept| accept.to_str().ok())
        .is_some_and(|accept| accept.contains("text/html"));
    if accepts_pages && !uri.path().starts_with("/v1/") {
        return ErrorPage(ApiError::NotFound("the link may be mistyped or cut short".into())).into_response();
    }
    no_route(uri).await.into_response()
}
