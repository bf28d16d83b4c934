//! The whole server, for the command line and for programs that embed it.

use std::sync::Arc;

use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::engine::Catalog;
use crate::http::{self, App, Context};
use crate::service::Service;
use crate::store::{Access, Store};

/// How a [`Server`] runs. Start from [`Settings::new`], and change the fields that you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// A path or a `sqlite:` URL.
    pub database: String,
}

impl Settings {
    /// The defaults of `turnkeep serve`, with this database.
    pub fn new(database: impl Into<String>) -> Self {
        Self { database: database.into() }
    }
}

/// Why a server cannot start, in one line that says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

/// A server whose database is open.
pub struct Server {
    app: App,
}

impl Server {
    /// Creates or migrates the database, and makes ready to serve the games of `catalog`.
    pub async fn open(catalog: Catalog, settings: Settings) -> Result<Self, StartError> {
        let store =
            Store::open(&settings.database, Access::Serve).await.map_err(|error| StartError(error.to_string()))?;
        let service = Service::new(catalog, store);
        service
            .install_starters()
            .await
            .map_err(|error| StartError(format!("cannot store the built-in levels: {error}")))?;
        Ok(Self { app: Arc::new(Context { service, stopping: CancellationToken::new() }) })
    }

    /// Serves until `shutdown` completes, then finishes the writes under way and closes the database.
    pub async fn serve(self, listener: TcpListener, shutdown: impl Future<Output = ()>) {
        let Context { service, stopping, .. } = &*self.app;
        let stop = async {
            shutdown.await;
            stopping.cancel();
        };
        tokio::join!(
            http::connections::serve(listener, http::router(self.app.clone()), stopping.clone()),
            stopping.run_until_cancelled(service.run_timers()),
            stop
        );
        service.store.close().await;
    }
}
