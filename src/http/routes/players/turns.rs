//! The games in which the caller may move.

use serde::Deserialize;
use tokio::time::{Instant, timeout_at};
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::http::extract::{Limit, Params, read_wait};
use crate::http::response::Json;
use crate::http::routes::Routes;
use crate::http::{App, Caller};
use crate::limits::{self, Resource};
use crate::service::views::GameView;
use crate::service::{Page, Result};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(list_turns))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct TurnsParams {
    /// The most seconds to wait while the list is empty.
    #[param(minimum = 0, maximum = 60)]
    wait: Option<f64>,
    #[serde(default)]
    limit: Limit,
    cursor: Option<String>,
}

/// List the games in which you may move
///
/// Only games for several players are listed, from the nearest deadline on.
#[utoipa::path(get, path = "/v1/players/me/turns", tag = "Players", security(("token" = [])), params(TurnsParams),
    responses((status = 200, description = "A page of games", body = Page<GameView>)))]
async fn list_turns(app: App, mut caller: Caller, params: Result<Params<TurnsParams>>) -> Result<Json<Page<GameView>>> {
    let (mut turns, Params(params)) = (app.views.turns(caller.player()?.id), params?);
    let end = Instant::now() + read_wait(params.wait.unwrap_or(0.0))?;
    loop {
        match turns.page(params.cursor.as_deref(), params.limit.0).await? {
            page if page.items.is_empty() && page.next_cursor.is_none() && Instant::now() < end => {}
            page => return Ok(Json(page)),
        }
        let _permit = limits::permit(Resource::Streams)?;
        limits::end_read();
        let waited = caller.closing.run_until_cancelled(timeout_at(end, turns.changed())).await;
        // The token may have been replaced meanwhile.
        Box::pin(caller.identify()).await?;
        if waited != Some(Ok(())) {
            return Ok(Json(Page { items: Vec::new(), next_cursor: None }));
        }
    }
}
