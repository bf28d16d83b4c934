//! The router's state, through which a handler reaches the site and each part of the service.

use std::convert::Infallible;
use std::ops::Deref;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use tokio_util::sync::CancellationToken;

use super::Site;
use super::metrics::Metrics;
use super::policy::Policy;
use crate::service::{Code, Result, Service, admin_token};

#[derive(Clone)]
pub(crate) struct App(Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) service: Service,
    /// A token that is cancelled when the server shuts down, which ends streams and waits.
    pub(crate) stopping: CancellationToken,
    pub(super) policy: Policy,
    pub(crate) site: Site,
    pub(crate) metrics: Metrics,
}

impl App {
    pub(crate) fn new(service: Service, policy: Policy, site: Site) -> Self {
        Self(Arc::new(Shared { service, stopping: CancellationToken::new(), policy, site, metrics: Metrics::new() }))
    }

    pub(super) async fn is_admin(&self, token: &str) -> Result<bool> {
        Ok(self.policy.admin_token.is(token) || admin_token::is_stored(&self.service.store, token).await?)
    }

    /// Refuses an admin route on a server that has no admin token at all.
    pub(crate) async fn check_has_admin(&self) -> Result<()> {
        if self.policy.admin_token.is_given() || admin_token::exists(&self.service.store).await? {
            return Ok(());
        }
        let cure = "run `turnkeep admin-token` on its database, or start it with --admin-token";
        Err(Code::NotFound.with(format!("this server has no admin; {cure}")))
    }
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Deref for Shared {
    type Target = Service;

    fn deref(&self) -> &Service {
        &self.service
    }
}

impl FromRequestParts<Self> for App {
    type Rejection = Infallible;

    async fn from_request_parts(_: &mut Parts, app: &Self) -> Result<Self, Infallible> {
        Ok(app.clone())
    }
}
