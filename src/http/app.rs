//! The router's state, and the parts of it that a handler can take with `State`.

use std::ops::Deref;
use std::sync::Arc;

use axum::extract::FromRef;
use tokio_util::sync::CancellationToken;

use super::Site;
use super::metrics::Metrics;
use super::policy::Policy;
use crate::engine::Catalog;
use crate::service::bots::Bots;
use crate::service::commands::Commands;
use crate::service::contests::Contests;
use crate::service::games::Games;
use crate::service::history::Histories;
use crate::service::kinds::Kinds;
use crate::service::levels::Levels;
use crate::service::players::Players;
use crate::service::ranking::Rankings;
use crate::service::tables::Tables;
use crate::service::views::GameViews;
use crate::service::{Clock, Code, Deletions, Result, Service, admin_token};

#[derive(Clone)]
pub(crate) struct App(Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) service: Service,
    /// A token that is cancelled when the server shuts down, which ends streams and waits.
    pub(crate) stopping: CancellationToken,
    pub(super) policy: Policy,
    pub(crate) site: Arc<Site>,
    pub(crate) metrics: Metrics,
}

impl App {
    pub(crate) fn new(service: Service, policy: Policy, site: Site) -> Self {
        Self(Arc::new(Shared {
            service,
            stopping: CancellationToken::new(),
            policy,
            site: Arc::new(site),
            metrics: Metrics::new(),
        }))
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

macro_rules! parts {
    ($($part:ty => $($field:ident).+;)*) => {$(
        impl FromRef<App> for $part {
            fn from_ref(app: &App) -> Self {
                app.$($field).+.clone()
            }
        }
    )*};
}

parts! {
    Arc<Catalog> => service.catalog;
    Arc<Kinds> => service.kinds;
    Arc<Players> => service.players;
    Arc<Levels> => service.levels;
    Arc<Rankings> => service.rankings;
    Arc<Games> => service.games;
    Arc<GameViews> => service.views;
    Arc<Commands> => service.commands;
    Arc<Tables> => service.tables;
    Arc<Histories> => service.histories;
    Arc<Bots> => service.bots;
    Arc<Deletions> => service.deletions;
    Arc<Contests> => service.contests;
    Arc<Site> => site;
    Clock => service.clock;
    CancellationToken => stopping;
}
