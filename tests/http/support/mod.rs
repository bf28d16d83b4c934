//! A real server on a real database, and a client that talks to it as curl would.

mod client;
#[path = "../../../src/store/scratch/postgres.rs"]
mod postgres;
mod process;

use std::net::SocketAddr;
use std::ops::Deref;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tokio::sync::oneshot;
use turnkeep::{Catalog, Server, Settings};

pub use client::{Client, Game, Reply, text};
use postgres::ScratchPostgres;
pub use process::{BINARY, Process, turnkeep};

pub const ADMIN: &str = "the-admins-own-token";

/// A server that has an admin, and that admin's client.
pub fn with_admin(adjust: impl FnOnce(&mut Settings)) -> (TestServer, Client) {
    let server = TestServer::with(turnkeep::cli::built_in_games(), Database::new(), |settings| {
        settings.admin_token = Some(ADMIN.into());
        adjust(settings);
    });
    let admin = server.with_token(ADMIN);
    (server, admin)
}

/// A pack of corridors with these titles, each a square longer than the one before.
pub fn corridors(name: &str, titles: &[&str]) -> serde_json::Value {
    let level = |(gap, title): (usize, &&str)| {
        let wall = "#".repeat(5 + gap);
        serde_json::json!({"title": title, "map": [wall, format!("#@{}$.#", " ".repeat(gap)), wall]})
    };
    serde_json::json!({"name": name, "levels": titles.iter().enumerate().map(level).collect::<Vec<_>>()})
}

/// A game in which `rl` is always legal.
pub fn pacing(server: &Client) -> Game {
    server.game(serde_json::json!({"kind": "sokoban", "options": {"map": "#######\n#@  $.#\n#######"}}))
}

#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// An empty database that is removed with this value.
pub struct Database {
    pub location: String,
    pub folder: TempDir,
    postgres: Option<ScratchPostgres>,
}

impl Database {
    pub fn new() -> Self {
        if postgres::test_server().is_some() { Self::postgres() } else { Self::sqlite() }
    }

    pub fn postgres() -> Self {
        let postgres = ScratchPostgres::new();
        Self { location: postgres.url.clone(), folder: TempDir::new().unwrap(), postgres: Some(postgres) }
    }

    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self { location: folder.path().join("games.db").to_str().unwrap().into(), folder, postgres: None }
    }

    #[track_caller]
    pub fn assert_sound(&self) {
        let (holds, output) = turnkeep(&["verify", "--database", &self.location], b"");
        assert!(holds, "{output}");
    }

    /// The one whole number that a query gives.
    pub fn number(&self, sql: &'static str) -> i64 {
        use sqlx::Connection;
        let number = async {
            if self.postgres.is_some() {
                return sqlx::query_scalar(sql)
                    .fetch_one(&mut sqlx::PgConnection::connect(&self.location).await?)
                    .await;
            }
            let mut connection = sqlx::SqliteConnection::connect(&format!("sqlite:{}", self.location)).await?;
            let number = sqlx::query_scalar(sql).fetch_one(&mut connection).await;
            connection.close().await.and(number)
        };
        tokio::runtime::Runtime::new().unwrap().block_on(number).unwrap()
    }

    /// Changes the database behind the server's back.
    pub fn execute(&self, sql: &str) {
        use sqlx::Connection;
        if self.postgres.is_some() {
            return postgres::execute(&self.location, sql);
        }
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let mut link =
                sqlx::SqliteConnection::connect(&format!("sqlite:{}?mode=rwc", self.location)).await.unwrap();
            sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&mut link).await.unwrap();
            link.close().await.unwrap();
        });
    }
}

/// A server in this process, which stops when it is dropped.
pub struct Running {
    client: Client,
    stop: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Running {
    pub fn start(catalog: Catalog, settings: Settings) -> Self {
        turnkeep::init_script_workers();
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap();
        let server = runtime.block_on(Server::open(catalog, settings)).unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let address: SocketAddr = listener.local_addr().unwrap();
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::spawn(move || runtime.block_on(server.serve(listener, async { _ = stopped.await })));
        Self { client: Client::new(address), stop: Some((stop, thread)) }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let (stop, thread) = self.stop.take().unwrap();
        drop(stop);
        thread.join().unwrap();
    }
}

impl Deref for Running {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

/// A server with a database of its own.
pub struct TestServer {
    running: Option<Running>,
    pub database: Database,
    catalog: Catalog,
    settings: Settings,
}

impl TestServer {
    pub fn start() -> Self {
        Self::with(turnkeep::cli::built_in_games(), Database::new(), |_| ())
    }

    /// For what only SQLite does.
    pub fn on_sqlite() -> Self {
        Self::with(turnkeep::cli::built_in_games(), Database::sqlite(), |_| ())
    }

    pub fn with(catalog: Catalog, database: Database, adjust: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::new(&database.location);
        (settings.rate_limit, settings.public_metrics) = (0, true);
        adjust(&mut settings);
        Self { running: Some(Running::start(catalog.clone(), settings.clone())), database, catalog, settings }
    }

    /// Stops the server, runs `meanwhile`, and starts it again. Its games follow it to its new port.
    pub fn restart(&mut self, meanwhile: impl FnOnce(&Database)) {
        let before = self.running.take().unwrap().clone();
        meanwhile(&self.database);
        let mut running = Running::start(self.catalog.clone(), self.settings.clone());
        before.redirect_to(running.address());
        running.client = before;
        self.running = Some(running);
    }
}

impl Deref for TestServer {
    type Target = Client;

    fn deref(&self) -> &Client {
        self.running.as_ref().unwrap()
    }
}

/// Does `work` for all inputs at the same moment, each on a thread of its own.
pub fn at_once<T: Send, R: Send, const N: usize>(inputs: [T; N], work: impl Fn(T) -> R + Sync) -> [R; N] {
    let (start, work) = (&std::sync::Barrier::new(N), &work);
    std::thread::scope(|scope| {
        let spawn = |input| {
            scope.spawn(move || {
                start.wait();
                work(input)
            })
        };
        inputs.map(spawn).map(|thread| thread.join().unwrap())
    })
}
