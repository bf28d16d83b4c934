//! Who is asking.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;

use super::App;
use crate::service::{Error, Identity, Newcomer, Result, Service};
use crate::store::Player;

#[derive(Clone, Default)]
pub(crate) struct Caller {
    player: Option<Arc<Player>>,
    authorization: Option<HeaderValue>,
}

/// Runs before every route of the API, so that a wrong token is refused everywhere, and first.
pub(super) async fn identify(State(app): State<App>, mut request: Request, next: Next) -> Result<Response> {
    let mut caller = Caller { player: None, authorization: request.headers_mut().remove(header::AUTHORIZATION) };
    caller.player = caller.recheck(&app.service).await?;
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

fn bearer(value: &HeaderValue) -> Result<&str> {
    match value.to_str().ok().and_then(|value| value.trim().split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim()),
        _ => Err(Error::Unauthorized("the Authorization header must read `Bearer TOKEN`")),
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        parts.extensions.remove().ok_or_else(|| Error::Internal("this route does not know who is asking".into()))
    }
}

impl Caller {
    /// The player that the token stands for at this moment.
    pub(super) async fn recheck(&self, service: &Service) -> Result<Option<Arc<Player>>> {
        let Some(value) = &self.authorization else { return Ok(None) };
        service.authenticate(bearer(value)?).await.map(Some)
    }

    pub(super) fn viewer(&self) -> Option<&Player> {
        self.player.as_deref()
    }

    /// The player behind the token that this route needs.
    pub(super) fn player(&self) -> Result<&Arc<Player>> {
        let needed = "this needs `Authorization: Bearer TOKEN`; creating a player or a game gives you a token";
        self.player.as_ref().ok_or(Error::Unauthorized(needed))
    }

    /// The same, for a route that changes something.
    pub(super) fn writer(&self) -> Result<&Arc<Player>> {
        self.check_not_banned()?;
        self.player()
    }

    pub(super) fn check_not_banned(&self) -> Result<()> {
        if self.viewer().is_some_and(|player| player.banned) {
            Err(Error::Forbidden("this player is banned"))
        } else {
            Ok(())
        }
    }

    /// The token's player, or without a token a new one called `name`.
    pub(super) fn identity(&self, name: Option<&str>) -> Result<Identity> {
        Ok(match &self.player {
            Some(player) => Identity::Known(player.clone()),
            None => Identity::New(Box::new(self.newcomer(name, false)?)),
        })
    }

    pub(super) fn newcomer(&self, name: Option<&str>, bot: bool) -> Result<Newcomer> {
        Newcomer::new(name, bot)
    }
}
