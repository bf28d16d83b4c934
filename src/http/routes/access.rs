//! Extractors that find a route's game, and check that the caller may see it or write to it.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::Response;

use crate::http::App;
use crate::http::extract::Id;
use crate::http::format::GameFormat;
use crate::http::middleware::authentication::Caller;
use crate::limits::cancel_safe;
use crate::service::commands::Command;
use crate::service::games::LiveGame;
use crate::service::{Error, Result};

/// The game in the route's path, of which the caller may see something.
pub(super) struct ViewedGame {
    pub(super) caller: Caller,
    pub(super) live: Arc<LiveGame>,
}

impl FromRequestParts<App> for ViewedGame {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let caller = Caller::from_request_parts(parts, app).await?;
        let Id(id) = Id::from_request_parts(parts, app).await?;
        Ok(Self { live: app.games.get_for(id, caller.viewer()).await?, caller })
    }
}

/// A request by a player to a game in which they have a seat.
pub(super) struct SeatedPlayer {
    pub(super) caller: Caller,
    pub(super) live: Arc<LiveGame>,
    pub(super) format: GameFormat,
}

impl FromRequestParts<App> for SeatedPlayer {
    type Rejection = Error;

    // The order of the checks is the API's: 401, 404, 403.
    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        parts.extensions.get().map(Caller::player).transpose()?;
        let ViewedGame { caller, live } = ViewedGame::from_request_parts(parts, app).await?;
        live.position().seat_of(caller.writer()?.id).ok_or(Error::NoSeat)?;
        let format = GameFormat::from_request_parts(parts, app).await?;
        Ok(Self { caller, live, format })
    }
}

impl SeatedPlayer {
    pub(super) async fn run(&self, command: Command, version: Option<u64>) -> Result<Response> {
        let game = self.caller.app.commands.run(&self.live, self.caller.player()?, command, version).await?;
        Ok(self.format.show(&game).await)
    }
}

/// Proof that the request has the admin token.
pub(super) struct Admin(pub(super) App);

impl FromRequestParts<App> for Admin {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        Caller::from_request_parts(parts, app).await?.check_admin().map(|()| Self(app.clone()))
    }
}

impl Admin {
    /// Records an admin's act that has succeeded. `subject` is an id, and never what a user wrote.
    pub(super) async fn log(&self, act: &str, subject: impl ToString) {
        let subjects = vec![subject.to_string()];
        self.0.admin_acts.record(act, subjects).await;
    }
}

/// Runs an admin's request to its end even if the client leaves, so that no act is done and then not recorded.
pub(super) async fn run_to_its_end(request: Request, next: Next) -> Result<Response> {
    Ok(cancel_safe(next.run(request)).await?)
}
