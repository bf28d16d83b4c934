//! A PostgreSQL database for one test. `tests/http` uses this file too.

use sqlx::{AssertSqlSafe, Connection, PgConnection};

/// The URL of a PostgreSQL on which tests may create databases. With it set, they all use that.
pub(crate) fn test_server() -> Option<String> {
    std::env::var("TURNKEEP_TEST_POSTGRES").ok()
}

/// An empty PostgreSQL database for a test, which is removed when this value is dropped.
pub(crate) struct ScratchPostgres {
    pub(crate) url: String,
    server: String,
    name: String,
}

impl ScratchPostgres {
    pub(crate) fn new() -> Self {
        let server = test_server().expect("set TURNKEEP_TEST_POSTGRES to the URL that `tests/postgres start` prints");
        let name = format!("test_{:x}", rand::random::<u64>());
        execute(&server, &format!("CREATE DATABASE {name}"));
        Self { url: format!("{}/{name}", server.rsplit_once('/').unwrap().0), server, name }
    }
}

impl Drop for ScratchPostgres {
    fn drop(&mut self) {
        execute(&self.server, &format!("DROP DATABASE {} WITH (FORCE)", self.name));
    }
}

/// Runs SQL on a PostgreSQL database, from a thread of its own, since the caller may be inside a runtime.
pub(crate) fn execute(url: &str, sql: &str) {
    let run = || {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let mut connection = PgConnection::connect(url).await.unwrap();
            sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
            connection.close().await.unwrap();
        });
    };
    std::thread::scope(|scope| scope.spawn(run).join().unwrap());
}
