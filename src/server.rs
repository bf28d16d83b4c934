//! The whole server, for the command line and for programs that embed it.

use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use crate::backups::BackupSchedule;
use crate::engine::{Catalog, Seed};
use crate::http::{self, App, Policy, Settings, Site};
use crate::limits::Limits;
use crate::scripts::Mode;
use crate::service::kinds::Kinds;
use crate::service::{Error, RETRY_PAUSE, Service, ServiceSettings};
use crate::store::{Access, Store};
use crate::web;

/// How long the exit waits for the database to close. What is acknowledged is on disk already.
const CLOSING_TIME: Duration = Duration::from_secs(3);

/// Why a server cannot start, in one line that says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

/// A server whose database is open. To serve games in JavaScript, call [`init_script_workers`](crate::init_script_workers) first.
///
/// ```no_run
/// use turnkeep::{Server, Settings};
///
/// # async fn serve() -> Result<(), Box<dyn std::error::Error>> {
/// let server = Server::open(turnkeep::cli::built_in_games(), Settings::new("games.db")).await?;
/// let listener = tokio::net::TcpListener::bind("127.0.0.1:8080").await?;
/// server.serve(listener, async { _ = tokio::signal::ctrl_c().await }).await;
/// # Ok(()) }
/// ```
pub struct Server {
    app: App,
    backups: Option<BackupSchedule>,
    idle_expiry: Duration,
    keep_unranked: Option<Duration>,
    /// Whether the built-in levels and contest are still to be stored, as after a start on a full disk.
    is_unprepared: bool,
}

impl Server {
    /// Creates or migrates the database, and makes ready to serve the games of `catalog`.
    ///
    /// # Errors
    /// If a setting is wrong, or the database cannot be opened, is in use, or is not turnkeep's.
    pub async fn open(catalog: Catalog, settings: Settings) -> Result<Self, StartError> {
        Self::open_in(Mode::Serve, None, catalog, settings).await
    }

    /// Opens a server whose new games get `seed`, if there is one, unless they name their own.
    pub(crate) async fn open_in(
        mode: Mode,
        seed: Option<Seed>,
        catalog: Catalog,
        settings: Settings,
    ) -> Result<Self, StartError> {
        let policy = Policy::new(&settings).map_err(StartError)?;
        let site = Site::new(&settings).map_err(StartError)?;
        let backups = BackupSchedule::new(&settings).map_err(StartError)?;
        let for_service = settings.service().map_err(StartError)?;
        let open =
            async { Store::open_with(&settings.database.parse()?, Access::Serve, settings.database_connections).await };
        let store = open.await.map_err(|error| StartError(error.to_string()))?;
        let service =
            Service::new(catalog, store, Limits::new(settings.limits()), mode, ServiceSettings { seed, ..for_service });
        let is_unprepared = match service.prepare().await {
            Ok(()) => false,
            Err(Error::Unavailable(cause)) => {
                tracing::warn!(cause, "the built-in levels are left to be stored later");
                true
            }
            Err(error) => return Err(StartError(format!("cannot store the built-in levels: {error}"))),
        };
        Ok(Self {
            app: App::new(service, policy, site),
            backups,
            idle_expiry: settings.idle_expiry,
            keep_unranked: settings.keep_unranked,
            is_unprepared,
        })
    }

    pub(crate) fn kinds(&self) -> Arc<Kinds> {
        self.app.service.kinds.clone()
    }

    /// Serves until `shutdown` completes. Then it ends streams, finishes the writes under way and
    /// closes the database, all within 8 seconds.
    pub async fn serve(self, listener: TcpListener, shutdown: impl Future<Output = ()>) {
        let (service, stopping) = (&self.app.service, &self.app.stopping);
        let backups = self.backups.map(|backups| AbortOnDropHandle::new(tokio::spawn(backups.run(self.app.clone()))));
        let stop = async {
            shutdown.await;
            drop(backups);
            stopping.cancel();
        };
        let jobs = stopping.run_until_cancelled(service.run_jobs(self.idle_expiry, self.keep_unranked));
        let preparing = stopping.run_until_cancelled(async {
            while self.is_unprepared && service.prepare().await.is_err() {
                tokio::time::sleep(RETRY_PAUSE).await;
            }
        });
        let router = http::router(&self.app, web::pages(&self.app));
        tokio::join!(http::connections::serve(listener, router, &self.app), jobs, preparing, stop);
        let _ = tokio::time::timeout(CLOSING_TIME, service.store.close()).await;
    }
}
