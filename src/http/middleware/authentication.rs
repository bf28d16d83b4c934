//! Checks a request's token, and tells a handler who is asking and whether they may.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Request};
use axum::http::header;
use axum::http::request::Parts;
use headers::authorization::{Basic, Bearer};
use headers::{Authorization, HeaderMapExt};
use tokio_util::sync::CancellationToken;

use super::token_argument;
use crate::engine::SessionId;
use crate::http::connections::Peer;
use crate::http::extract::FromTool;
use crate::http::{App, Signups};
use crate::limits::{Client, Meter};
use crate::model::Player;
use crate::service::players::{Identity, UnsavedPlayer, session_of};
use crate::service::{Code, Error, Result, Viewer};

pub(crate) const MCP_PATH: &str = "/mcp";

#[derive(Clone)]
enum Role {
    Spectator,
    Player(Arc<Player>),
    Admin,
}

#[derive(Clone)]
pub(crate) struct Caller {
    pub(in crate::http) app: App,
    role: Role,
    address: IpAddr,
    token: Option<Authorization<Bearer>>,
    is_program: bool,
    /// A token that is cancelled when the connection closes, which ends the request's waits, streams and searches.
    pub(in crate::http) closing: CancellationToken,
}

/// Finds who is asking, counts the request against them, and gives its meter. Only the API and MCP take tokens.
pub(super) async fn admit(app: &App, request: &mut Request) -> Result<Arc<Meter>> {
    let Peer { address: peer, closing } =
        request.extensions_mut().remove().ok_or_else(|| Error::Internal("this request has no connection".into()))?;
    let (is_mcp, from_tool) = (request.uri().path() == MCP_PATH, request.extensions().get::<FromTool>().copied());
    let takes_tokens = is_mcp || request.uri().path().starts_with("/v1/");
    let mut caller = Caller {
        app: app.clone(),
        role: Role::Spectator,
        closing,
        address: app.policy.client_address(peer, request.headers()),
        token: request.headers().typed_get().filter(|_| takes_tokens),
        is_program: from_tool.is_some(),
    };
    // Browsers send a proxy's own Basic password along with every request of a page.
    let is_malformed = takes_tokens
        && caller.token.is_none()
        && request.headers().contains_key(header::AUTHORIZATION)
        && request.headers().typed_get::<Authorization<Basic>>().is_none();
    let mut identified = match is_malformed {
        true => Err(Code::Unauthorized.with("the Authorization header must read `Bearer TOKEN`")),
        false => caller.identify().await,
    };
    // A wrong token counts against its address, which slows guessing.
    let mut meter = caller.meter();
    if is_mcp && let Some(token) = Box::pin(token_argument::read(&meter, request.body_mut())).await? {
        (caller.role, caller.token) = (Role::Spectator, Some(token));
        // A wrong argument is the model's to mend, so it is refused by the tool's own request, as a tool error.
        let _ = Box::pin(caller.identify()).await;
        (meter, identified) = (caller.meter(), Ok(()));
    }
    if !from_tool.is_some_and(|request| request.is_counted) {
        meter.admit()?;
    }
    if request.uri().path().starts_with("/v1/admin/") && !caller.viewer().is_admin() {
        app.check_has_admin().await?;
    }
    identified?;
    request.extensions_mut().insert(caller);
    Ok(meter)
}

impl<S: Send + Sync> FromRequestParts<S> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        parts.extensions.remove().ok_or_else(|| Error::Internal("this route does not know who is asking".into()))
    }
}

impl Caller {
    /// Looks up whom the request's token stands for at this moment.
    pub(crate) async fn identify(&mut self) -> Result<()> {
        let Some(token) = self.token.as_ref().map(Authorization::token) else { return Ok(()) };
        self.role = match self.app.players.authenticate(token).await {
            Err(Error::UnknownToken) if self.app.is_admin(token).await? => Role::Admin,
            player => Role::Player(player?),
        };
        Ok(())
    }

    /// Makes a request from within the server this caller's, with their address and token.
    pub(in crate::http) fn sign(&self, request: &mut Request) {
        request.extensions_mut().insert(Peer { address: self.address, closing: self.closing.clone() });
        if let Some(token) = &self.token {
            request.headers_mut().typed_insert(token.clone());
        }
    }

    fn meter(&self) -> Arc<Meter> {
        let limits = &self.app.limits;
        match &self.role {
            Role::Spectator => limits.guest_meter(Client::Address(self.address), self.address),
            Role::Player(player) if player.is_guest() => limits.guest_meter(Client::Player(player.id), self.address),
            Role::Player(player) => limits.meter(Some(Client::Player(player.id))),
            Role::Admin => limits.meter(None),
        }
    }

    /// Runs a search, and gives it up if the client stops sending or the server stops.
    pub(crate) async fn until_gone<T>(&self, search: impl Future<Output = Result<T>>) -> Result<T> {
        let gone = || Error::Unavailable("the search was given up, since the connection is closing".into());
        self.closing.run_until_cancelled(search).await.ok_or_else(gone)?
    }

    pub(crate) fn viewer(&self) -> Viewer {
        match &self.role {
            Role::Spectator => Viewer::Anyone,
            Role::Player(player) => Viewer::Player(player.id),
            Role::Admin => Viewer::Admin,
        }
    }

    /// The session that the caller's token belongs to, or a refusal without a player's token.
    pub(crate) fn session(&self) -> Result<SessionId> {
        session_of(self.player()?, self.token.as_ref().map_or("", Authorization::token))
    }

    /// The player whose token the caller sent, or a refusal without one.
    pub(crate) fn player(&self) -> Result<&Arc<Player>> {
        match &self.role {
            Role::Player(player) => Ok(player),
            Role::Spectator => Err(Code::Unauthorized
                .with("this needs `Authorization: Bearer TOKEN`; creating a player or a game gives you a token")),
            Role::Admin => Err(Error::NotAllowed("the admin token is no player's; send a player's token")),
        }
    }

    /// The caller's player, for a route that changes something and so refuses a banned one.
    pub(crate) fn writer(&self) -> Result<&Arc<Player>> {
        self.check_not_banned()?;
        self.player()
    }

    pub(crate) fn check_not_banned(&self) -> Result<()> {
        if self.player().is_ok_and(|player| player.banned) {
            Err(Error::NotAllowed("this player is banned"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn check_admin(&self) -> Result<()> {
        match self.role {
            Role::Admin => Ok(()),
            Role::Player(_) => Err(Error::NotAllowed("this needs the admin token, not a player's")),
            Role::Spectator => Err(Code::Unauthorized.with("this needs `Authorization: Bearer ADMIN_TOKEN`")),
        }
    }

    /// The token's player, or without a token a new one called `name`.
    pub(crate) fn identity(&self, name: Option<&str>) -> Result<Identity> {
        let identity = match self.role {
            Role::Spectator => self.unsaved(name, self.is_program)?.into(),
            _ => self.player()?.clone().into(),
        };
        Ok(Identity { address: Some(self.address), ..identity })
    }

    /// A new guest, if this caller may make one.
    pub(crate) fn unsaved(&self, name: Option<&str>, bot: bool) -> Result<UnsavedPlayer> {
        let cure = match (self.app.site.signups, &self.app.site.provider) {
            _ if self.viewer().is_admin() => return UnsavedPlayer::new(name, bot),
            (Signups::Open, _) => None,
            (Signups::SignedIn, Some(_)) => Some("sign in first"),
            _ => Some("ask its admin for a token"),
        };
        cure.map_or(Ok(()), |cure| Err(Error::SignupsClosed(cure)))?;
        let unsaved = UnsavedPlayer::new(name, bot)?;
        self.admit_signup().map(|()| unsaved)
    }

    /// A new player for someone who has signed in at the OpenID provider, if the server takes any.
    pub(crate) fn unsaved_from_provider(&self) -> Result<UnsavedPlayer> {
        if self.app.site.signups == Signups::Closed {
            return Err(Error::SignupsClosed("ask its admin for a token"));
        }
        self.admit_signup()?;
        UnsavedPlayer::new(None, false)
    }

    /// Counts a new player, or a sign-in, against the caller's address.
    pub(crate) fn admit_signup(&self) -> Result<()> {
        Ok(self.app.limits.admit_signup(self.address)?)
    }
}
