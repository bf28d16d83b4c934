//! Live updates, as server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::engine::Position;
use crate::http::App;
use crate::http::extract::Params;
use crate::http::middleware::authentication::Caller;
use crate::http::response::{json_line, with_body};
use crate::http::routes::Routes;
use crate::http::routes::access::ViewedGame;
use crate::limits::{Permit, Resource, permit};
use crate::service::history::Follower;
use crate::service::{Code, Error, RETRY_PAUSE, Result};

const HEARTBEAT: Duration = Duration::from_secs(15);

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(stream_events))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct StreamParams {
    /// The version after which the stream starts. The header `Last-Event-ID` overrides it.
    after: Option<u64>,
}

/// Follow a game
///
/// Each `game` event has the version as its `id`, and the game with `events` as its `data`. The stream ends after the finish.
#[utoipa::path(get, path = "/v1/games/{id}/events", tag = "Games",
    params(("id" = uuid::Uuid, Path), StreamParams, ("Last-Event-ID" = Option<u64>, Header, nullable = false, description = "The last version that you saw")),
    responses((status = 200, description = "Server-sent events", content_type = "text/event-stream", body = String),
        (status = 204, description = "You have seen the finish")))]
async fn stream_events(
    app: App,
    ViewedGame { caller, live }: ViewedGame,
    Params(params): Params<StreamParams>,
    headers: HeaderMap,
) -> Result<Response> {
    let permit = permit(Resource::Streams)?;
    let follower = app.histories.follow(live, last_event_id(&headers)?.or(params.after)).await?;
    if follower.has_seen_the_end() {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let reader = Reader { _permit: permit, caller, follower, unsent: None };
    let events = stream::unfold(reader, async |mut reader| Some((Ok::<_, Infallible>(reader.next().await?), reader)));
    let unbuffered = [("cache-control", "no-store, no-transform"), ("x-accel-buffering", "no")];
    Ok((unbuffered, with_body("text/event-stream", Body::from_stream(events))).into_response())
}

fn last_event_id(headers: &HeaderMap) -> Result<Option<u64>> {
    let Some(value) = headers.get("last-event-id").filter(|value| !value.is_empty()) else { return Ok(None) };
    let version = value.to_str().ok().and_then(|text| text.trim().parse().ok());
    version.map(Some).ok_or_else(|| Code::BadRequest.with("Last-Event-ID must be a version"))
}

struct Reader {
    caller: Caller,
    follower: Follower,
    /// The position that is being sent, kept so that a cancelled or failed attempt loses nothing.
    unsent: Option<Arc<Position>>,
    _permit: Option<Permit>,
}

impl Reader {
    /// The stream's next message. It waits for a database that is away. Any other fault ends the stream, and the client
    /// resumes where it was.
    async fn next(&mut self) -> Option<Vec<u8>> {
        if self.follower.has_seen_the_end() && self.unsent.is_none() {
            return None;
        }
        let closing = self.caller.closing.clone();
        let event = tokio::time::timeout(HEARTBEAT, async {
            loop {
                match self.next_event().await {
                    Err(Error::Unavailable(_) | Error::ScriptBusy(_)) => {}
                    event => return event.ok(),
                }
                tokio::time::sleep(RETRY_PAUSE).await;
            }
        });
        closing.run_until_cancelled(event).await?.unwrap_or_else(|_| Some(b": heartbeat\n\n".into()))
    }

    /// Waits for the game's next version, and writes it as an event. Cancelling this loses nothing.
    async fn next_event(&mut self) -> Result<Vec<u8>> {
        let position = match &self.unsent {
            Some(position) => position.clone(),
            None => self.unsent.insert(self.follower.next().await?).clone(),
        };
        // A token that has been replaced must not go on showing a hand.
        self.caller.identify().await?;
        let game =
            self.caller.app.views.view(self.follower.live(), position, self.caller.viewer()).await?.with_events();
        self.unsent = None;
        Ok([format!("event: game\nid: {}\ndata: ", game.version).as_bytes(), &json_line(&game), b"\n"].concat())
    }
}
