//! Sessions: one for each device, and the ways to open another.

use std::sync::Arc;

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use qrcodegen::{QrCode, QrCodeEcc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Nothing, Token};
use crate::engine::{SessionId, Timestamp};
use crate::http::body::read_json;
use crate::http::extract::{Id, Params};
use crate::http::response::{Json, created};
use crate::http::routes::Routes;
use crate::http::routes::kinds::PageParams;
use crate::http::{App, Caller};
use crate::service::players::{AccountView, SessionView, SignedIn};
use crate::service::{Code, Error, Page, Result, Viewer};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(replace_token))
        .routes(routes!(create_link))
        .routes(routes!(create_session))
        .routes(routes!(list_sessions))
        .routes(routes!(delete_session))
}

#[derive(Serialize, ToSchema)]
struct LinkCode {
    #[schema(examples("7GQ2M9XK4T"))]
    code: String,
    expires_at: Timestamp,
    /// The address of a page that signs a device in with the code.
    url: String,
    /// The QR code of `url`, as rows of `0` and `1`, without the margin that it needs.
    qr: Vec<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"code": "7GQ2M9XK4T"})))]
struct SessionBody {
    /// A link code from another device.
    code: Option<String>,
    /// An ID token from the server's OpenID provider.
    id_token: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct NewSession {
    player: AccountView,
    /// The new session's token, which is shown only this once.
    token: String,
}

impl NewSession {
    pub(super) fn of(SignedIn { player, token, .. }: SignedIn, viewer: Viewer) -> Self {
        Self { player: AccountView::of(&player, viewer), token }
    }
}

/// Replace your token
///
/// The old token stops working when the new one is first used, so a lost answer locks nobody out. Your other sessions go on.
#[utoipa::path(post, path = "/v1/players/me/token", tag = "Players", security(("token" = [])),
    responses((status = 200, description = "The new token", body = Token)))]
async fn replace_token(app: App, caller: Caller, body: Body) -> Result<Json<Token>> {
    let id = caller.writer()?.id;
    let Nothing {} = read_json(body).await?;
    Ok(Json(Token { token: app.players.offer_token(id, caller.session()?).await? }))
}

/// Get a code that signs another device in
///
/// It is good once, for 10 minutes, and cancels your last one.
#[utoipa::path(post, path = "/v1/players/me/link", tag = "Players", security(("token" = [])),
    responses((status = 200, description = "The code", body = LinkCode)))]
async fn create_link(app: App, caller: Caller, headers: HeaderMap, body: Body) -> Result<Json<LinkCode>> {
    let id = caller.writer()?.id;
    let Nothing {} = read_json(body).await?;
    let page = app.site.url(&headers, "/you")?;
    let (code, expires_at) = app.players.offer_link(id, caller.session()?).await?;
    // A fragment is sent to no server, so the code reaches no log.
    let url = format!("{page}#link={code}");
    Ok(Json(LinkCode { qr: qr_rows(&url), code, expires_at, url }))
}

/// A text's QR code as rows of `0` and `1`, or no rows if the text is too long for one.
pub(super) fn qr_rows(text: &str) -> Vec<String> {
    let Ok(code) = QrCode::encode_text(text, QrCodeEcc::Medium) else { return Vec::new() };
    (0..code.size())
        .map(|y| (0..code.size()).map(|x| if code.get_module(x, y) { '1' } else { '0' }).collect())
        .collect()
}

/// Sign in
///
/// With a link code or an ID token. A new identity makes a player, or with a guest's token becomes that guest's.
#[utoipa::path(post, path = "/v1/sessions", tag = "Players", request_body = SessionBody,
    responses((status = 201, description = "The player, and the new session's token", body = NewSession)))]
async fn create_session(app: App, caller: Caller, body: Body) -> Result<Response> {
    let signed_in = match read_json(body).await? {
        SessionBody { code: Some(code), id_token: None } => app.players.redeem_link(&code).await?,
        SessionBody { code: None, id_token: Some(id_token) } => {
            let provider = app
                .site
                .provider
                .as_ref()
                .ok_or_else(|| Code::Unauthorized.with("this server has no sign-in provider"))?;
            let identity =
                app.players.external_id(provider.issuer(), &provider.subject(&id_token, None).await?).await?;
            app.players
                .sign_in(&identity, caller.player().ok().map(Arc::as_ref), || caller.unsaved_from_provider())
                .await?
        }
        _ => return Err(Error::invalid("send either `code` or `id_token`")),
    };
    Ok(created("/v1/players/me/sessions".into(), Json(NewSession::of(signed_in, Viewer::Anyone))))
}

/// List your sessions, oldest first
#[utoipa::path(get, path = "/v1/players/me/sessions", tag = "Players", security(("token" = [])), params(PageParams),
    responses((status = 200, description = "A page of sessions", body = Page<SessionView>)))]
async fn list_sessions(caller: Caller, params: Result<Params<PageParams>>) -> Result<Json<Page<SessionView>>> {
    let (sessions, Params(params)) = (SessionView::all_of(caller.player()?, Some(caller.session()?)), params?);
    Ok(Json(Page::among(sessions, "sessions", params.cursor.as_deref(), params.limit.0)?))
}

/// Sign one of your sessions out
#[utoipa::path(delete, path = "/v1/players/me/sessions/{id}", tag = "Players", security(("token" = [])), params(("id" = uuid::Uuid, Path)),
    responses((status = 204, description = "Its token no longer works")))]
async fn delete_session(app: App, caller: Caller, id: Result<Id<SessionId>>) -> Result<StatusCode> {
    app.players.end_session(caller.player()?.id, id?.0).await?;
    Ok(StatusCode::NO_CONTENT)
}
