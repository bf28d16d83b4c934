//! The public half of the key that signs results.

use utoipa_axum::routes;

use super::Routes;
use crate::engine::KeySet;
use crate::http::App;
use crate::http::response::Json;
use crate::service::Result;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(get_keys))
}

/// Get the key that checks this site's signatures
///
/// `turnkeep verify` takes the file as `--keys`.
#[utoipa::path(get, path = "/v1/keys", tag = "Games", responses((status = 200, description = "A JWK Set", body = KeySet)))]
async fn get_keys(app: App) -> Result<Json<KeySet>> {
    Ok(Json(app.histories.public_keys().await?))
}
