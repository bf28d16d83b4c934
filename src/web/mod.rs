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
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::{map_response, map_response_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use maud::html;

use crate::http::{App, Pages, gzip, no_route, wants_page};
use crate::service::{Code, Error, Missing};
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
    let render = map_response_with_state(app.clone(), layout::render);
    // The size of a compressed page can betray a secret in it, and this page holds an ID token.
    let signed_in = get(sign_in::finish).layer(render.clone());
    let pages = pages.layer(render).layer(gzip()).route(sign_in::CALLBACK, signed_in);
    Pages {
        pages,
        assets: Router::new().route("/assets/{*path}", get(assets::serve)),
        around_limits: |app, pages| {
            pages.layer(map_response(explain_refusal)).layer(map_response_with_state(app.clone(), layout::render))
        },
    }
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
        let words = in_plain_words(&self.0);
        as_page(self.0.into_response(), words)
    }
}

/// Replaces a problem document by a page, and keeps its status and headers. Without `words`, the status says enough.
fn as_page(problem: Response, words: Option<String>) -> Response {
    const MISTYPED: &str = "The link may be mistyped or cut short";
    let (mut head, _) = problem.into_parts();
    let (title, usual_words, may_pass) = match head.status {
        StatusCode::NOT_FOUND | StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY => {
            ("There is nothing at this address", MISTYPED.into(), false)
        }
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => ("You are not signed in", "Sign in first".into(), false),
        StatusCode::TOO_MANY_REQUESTS => {
            let wait = head.headers.get(header::RETRY_AFTER).and_then(|wait| wait.to_str().ok()?.parse().ok());
            let wait = parts::counted(wait.unwrap_or(1), "seconds");
            ("That was too much at once", format!("Your network has asked for a lot just now. Wait {wait}"), true)
        }
        StatusCode::SERVICE_UNAVAILABLE => ("The server is busy", "Wait a moment".into(), true),
        _ => (
            "This page cannot be shown just now",
            "Something is wrong on the server, and its log says what".into(),
            true,
        ),
    };
    let body = html! {
        h1 { (title) }
        p { (parts::sentence(&words.unwrap_or(usual_words))) "." @if may_pass { " " a href="" target="_self" { "Try again" } } }
    };
    head.extensions.insert(Page::error(title, body));
    Response::from_parts(head, Body::empty())
}

/// The words in which a visitor is told of an error, if its status does not say enough. Messages for programs and
/// operators are left out.
fn in_plain_words(error: &Error) -> Option<String> {
    let gone = |what| Some(format!("that {what} is not here. It may have been removed, or the link may be mistyped"));
    match error {
        Error::NotFound(Missing::Game(_) | Missing::Kind(_) | Missing::Script(_)) => gone("game"),
        Error::NotFound(Missing::Player(_)) => gone("player"),
        Error::NotFound(Missing::Leaderboard(_)) => gone("leaderboard"),
        Error::NotFound(Missing::Contest(_)) => gone("contest"),
        Error::NotFound(Missing::Pack(_)) => gone("pack"),
        Error::NotFound(Missing::Level(_)) => gone("level"),
        Error::NotFound(_) | Error::RateLimited { .. } => None,
        _ if matches!(error.code(), Code::BadRequest | Code::Damaged | Code::Internal | Code::ScriptFailed) => None,
        _ => Some(error.to_string()),
    }
}

fn is_from_browser(uri: &Uri, request: &HeaderMap) -> bool {
    wants_page(request) && !uri.path().starts_with("/v1/")
}

/// Answers an unknown address: a browser gets a page, and a program the API's usual problem document.
async fn unknown_address(uri: Uri, request: HeaderMap) -> Response {
    let problem = no_route(&uri).into_response();
    if is_from_browser(&uri, &request) { as_page(problem, None) } else { problem }
}

/// Gives a browser a page in place of a refusal by the limits, which comes before any handler.
async fn explain_refusal(uri: Uri, request: HeaderMap, response: Response) -> Response {
    let is_refusal = matches!(response.status(), StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE)
        && response.headers().get(header::CONTENT_TYPE).is_some_and(|sort| sort == "application/problem+json");
    if is_refusal && is_from_browser(&uri, &request) { as_page(response, None) } else { response }
}
