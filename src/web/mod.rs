//! The pages. They are rendered here, and their scripts use only the public API.

mod admin;
mod agents;
mod assets;
mod contest;
mod cross_table;
mod dev;
mod game;
mod home;
mod layout;
mod leaderboard;
mod pack;
mod parts;
mod player;
mod plot;
mod sign_in;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use maud::html;

use crate::http::{App, Pages, gzip, no_route, wants_page};
use crate::service::{Code, Error};
use layout::Page;

pub(crate) fn pages(app: &App) -> Pages {
    let pages = Router::<App>::new()
        .route("/", get(home::show))
        .route("/leaderboards", get(leaderboard::index))
        .route("/leaderboards/{id}", get(leaderboard::show))
        .route("/games/{id}", get(game::show))
        .route("/play/{kind}", get(game::play))
        .route("/design/{kind}", get(game::design))
        .route("/dev/{kind}", get(dev::show))
        .route("/packs", get(pack::index))
        .route("/packs/{id}", get(pack::show))
        .route("/players/{id}", get(player::show))
        .route("/you", get(player::you))
        .route("/embed/leaderboards/{id}", get(leaderboard::embed))
        .route("/sign-in", get(sign_in::start))
        .route("/contests", get(contest::index))
        .route("/contests/{id}", get(contest::show))
        .route("/agents", get(agents::show))
        .route("/admin", get(admin::show))
        .fallback(unknown_address);
    let render = axum::middleware::map_response_with_state(app.clone(), layout::render);
    // The size of a compressed page can betray a secret in it, and this page holds an ID token.
    let signed_in = get(sign_in::finish).layer(render.clone());
    let pages = pages.layer(render).layer(gzip()).route(sign_in::CALLBACK, signed_in);
    Pages { pages, assets: Router::new().route("/assets/{*path}", get(assets::serve)) }
}

type Result<T> = std::result::Result<T, ErrorPage>;

/// A request's parameter, or its error, which a handler passes on so that it is shown as a page.
type Extracted<T> = crate::service::Result<T>;

/// Any error, shown as a page.
struct ErrorPage(Error);

impl<E: Into<Error>> From<E> for ErrorPage {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let detail = in_plain_words(&self.0);
        // The problem document's status and headers stand; only its body is replaced.
        let (mut head, _) = self.0.into_response().into_parts();
        let title = match head.status {
            StatusCode::NOT_FOUND | StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY => {
                "There is nothing at this address"
            }
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "You are not signed in",
            _ => "This page cannot be shown just now",
        };
        head.extensions.insert(Page::error(title, html! { h1 { (title) } p { (parts::sentence(&detail)) "." } }));
        Response::from_parts(head, Body::empty())
    }
}

/// The words in which a visitor is told of an error. Messages for programs and operators are replaced.
fn in_plain_words(error: &Error) -> String {
    match error.code() {
        Code::BadRequest => "the link may be mistyped or cut short".into(),
        Code::Damaged | Code::Internal | Code::ScriptFailed => {
            "something is wrong on the server, and its log says what".into()
        }
        _ => error.to_string(),
    }
}

/// Answers an unknown address: a browser gets a page, and a program the API's usual problem document.
async fn unknown_address(uri: Uri, headers: HeaderMap) -> Response {
    if wants_page(&headers) && !uri.path().starts_with("/v1/") {
        return ErrorPage(Code::NotFound.with("the link may be mistyped or cut short")).into_response();
    }
    no_route(&uri).into_response()
}
