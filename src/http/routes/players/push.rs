//! A session's subscription to push messages.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::http::body::read_json;
use crate::http::response::Json;
use crate::http::routes::Routes;
use crate::http::{App, Caller};
use crate::service::Result;
use crate::service::notices::BrowserKeys;

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(get_push, subscribe_to_push, unsubscribe_from_push))
}

#[derive(Serialize, ToSchema)]
struct PushState {
    /// The server's public key in base64url, which a browser takes as `applicationServerKey`.
    public_key: String,
    /// The address of this session's subscription; null without one.
    endpoint: Option<String>,
    /// How long a turn lasts before it is told. A table with less time for a move never gets that far.
    notice_after_seconds: u64,
}

/// A browser's `PushSubscription`, as its `toJSON` gives it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPushSubscription {
    endpoint: String,
    keys: BrowserKeys,
    /// It is ignored, since the push service says when a subscription has ended.
    #[serde(rename = "expirationTime")]
    _expiration_time: Option<f64>,
}

/// Read this session's push subscription, and the server's key
#[utoipa::path(get, path = "/v1/players/me/push", tag = "Players", security(("token" = [])),
    responses((status = 200, description = "The key and the subscription", body = PushState)))]
async fn get_push(app: App, caller: Caller) -> Result<Json<PushState>> {
    let endpoint = app.notices.pushes.endpoint(caller.player()?.id, caller.session()?).await?;
    let (public_key, notice_after) = (app.notices.pushes.public_key().await?, app.notices.notice_after());
    Ok(Json(PushState { public_key, endpoint, notice_after_seconds: notice_after.as_secs() }))
}

/// Have this session's browser told of your turns
///
/// It replaces the session's earlier subscription. The address must be at a browser's push service.
#[utoipa::path(put, path = "/v1/players/me/push", tag = "Players", security(("token" = [])), request_body = NewPushSubscription,
    responses((status = 204, description = "The subscription is stored")))]
async fn subscribe_to_push(app: App, caller: Caller, headers: HeaderMap, body: Body) -> Result<StatusCode> {
    let owner = (caller.writer()?.id, caller.session()?);
    let NewPushSubscription { endpoint, keys, .. } = read_json(body).await?;
    app.notices.pushes.subscribe(owner, &endpoint, &keys, &app.site.url(&headers, "/")?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// End this session's push subscription
#[utoipa::path(delete, path = "/v1/players/me/push", tag = "Players", security(("token" = [])),
    responses((status = 204, description = "The session has no subscription")))]
async fn unsubscribe_from_push(app: App, caller: Caller) -> Result<StatusCode> {
    app.notices.pushes.unsubscribe(caller.player()?.id, caller.session()?).await?;
    Ok(StatusCode::NO_CONTENT)
}
