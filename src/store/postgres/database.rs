//! Finding, checking and migrating the database. No error here repeats the URL, which may hold a password.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::time::Duration;

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, Row};

use super::parameters::Parameters;
use super::tls;
use crate::store::{Access, OpenError};

/// The channel on which every server listens. It never changes, so that a server can find those of earlier releases.
pub(super) const CHANNEL: &str = "turnkeep";
const CONNECTING_TIME: Duration = Duration::from_secs(10);

/// The settings of every PostgreSQL connection. Every statement is written for an index, and its plan may be kept from
/// when the tables were empty. A server that vanishes in a transaction must not keep its locks.
const SETTINGS: &str = "
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET jit = off; SET statement_timeout = 0; SET client_min_messages = warning;
    SET default_transaction_isolation = 'read committed'; SET idle_in_transaction_session_timeout = '10s';
    SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off'";

pub(in crate::store) struct Database {
    pub(super) options: PgConnectOptions,
    parameters: Parameters,
    pub(super) target: Target,
}

impl Database {
    pub(in crate::store) fn at(url: &str) -> Result<Self, OpenError> {
        Self::read(url).map_err(|cause| OpenError(format!("the PostgreSQL URL: {cause}")))
    }

    fn read(url: &str) -> Result<Self, String> {
        let parameters = Parameters::read(url, |name| std::env::var(name).ok())?;
        let folder = std::env::home_dir().map(|home| home.join(".postgresql"));
        let options = tls::configure(&parameters, folder.as_deref())?;
        let name = options.get_application_name().unwrap_or("turnkeep").to_owned();
        // Poolers refuse `extra_float_digits`, and nothing here is a float.
        let options = options.application_name(&name).extra_float_digits(None).statement_cache_capacity(300);
        Ok(Self { options: options.disable_statement_logging(), target: Target::of(&parameters)?, parameters })
    }

    pub(in crate::store) fn error(&self, cause: impl Display) -> OpenError {
        let options = &self.options;
        let host = options.get_socket().map_or(options.get_host().into(), |socket| socket.to_string_lossy());
        let name = options.get_database().unwrap_or(options.get_username());
        OpenError(format!("the PostgreSQL database {name} at {host}:{}: {cause}", options.get_port()))
    }

    /// Refuses a database that is not ours or too new, and migrates one that is to be served.
    pub(in crate::store) async fn prepare(&mut self, access: Access) -> Result<PgConnection, OpenError> {
        let connect_twice = async { Ok::<_, sqlx::Error>([self.connect().await?, self.connect().await?]) };
        let connected = tokio::time::timeout(CONNECTING_TIME, connect_twice).await;
        let advice = "check the URL, and that the database is running and has been created";
        let mut pair =
            connected.map_err(|_| self.error(format!("it does not answer; {advice}")))?.map_err(|error| {
                let cause = cause_of(&error);
                self.error(format!("cannot connect ({cause}); {}", tls::advice(&cause).unwrap_or(advice)))
            })?;
        if !have_own_sessions(&mut pair).await.map_err(|error| self.error(cause_of(&error)))? {
            return Err(self.behind_transaction_pooler());
        }
        let [mut connection, other] = pair;
        let _ = other.close().await;
        let is_outdated = self.check(&mut connection, access).await.map_err(|error| self.error(cause_of(&error)))??;
        if access == Access::Serve {
            migrate(&mut connection, is_outdated).await.map_err(|error| {
                let cause = match &error {
                    MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => cause_of(error),
                    other => other.to_string().into(),
                };
                self.error(format!("cannot set it up ({cause}); check that the user may create tables in it"))
            })?;
        }
        Ok(connection)
    }

    fn behind_transaction_pooler(&self) -> OpenError {
        let direct = match self.options.get_host().split_once("-pooler.") {
            Some((endpoint, domain)) => format!("the direct host, {endpoint}.{domain}"),
            None => "the database's direct host and port".into(),
        };
        self.error(format!(
            "this is a pooler in transaction mode, which loses a session's settings and notifications; \
             name {direct}, or a pooler in session mode"
        ))
    }

    /// Connects to PostgreSQL, without TLS if it offers none and the URL allows that. sqlx has no mode that checks a
    /// certificate and yet accepts a server without TLS.
    async fn connect(&mut self) -> sqlx::Result<PgConnection> {
        match self.options.connect().await {
            Err(error) if tls::may_go_without(&self.parameters, &error) => {
                self.options = self.options.clone().ssl_mode(PgSslMode::Disable);
                self.options.connect().await
            }
            connected => connected,
        }
    }

    /// Checks that turnkeep can use the database, and says whether migrations are pending.
    async fn check(&self, connection: &mut PgConnection, access: Access) -> sqlx::Result<Result<bool, OpenError>> {
        configure(connection, self.target).await?;
        let sql = "SELECT current_setting('server_encoding'), ARRAY(
            SELECT relname::text FROM pg_class WHERE relnamespace = to_regnamespace(quote_ident(current_schema())) AND relkind IN ('r', 'p')
            AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = pg_class.oid AND deptype = 'e'))";
        let (encoding, tables): (String, Vec<String>) = sqlx::query_as(sql).fetch_one(&mut *connection).await?;
        let checked = if !matches!(encoding.as_str(), "UTF8" | "SQL_ASCII") {
            Err(format!("its encoding {encoding} cannot hold every name; create one with ENCODING 'UTF8'"))
        } else if tables.iter().any(|table| *table == migrations().table_name) {
            let sql = "SELECT coalesce(max(version), 0) FROM turnkeep_migrations";
            let stored = sqlx::query_scalar(sql).fetch_one(&mut *connection).await?;
            match crate::store::migrations::is_outdated(stored, &migrations()) {
                Ok(true) if access == Access::Inspect => {
                    Err("it has an older schema; run `turnkeep serve` on it once to migrate it".into())
                }
                Ok(true) if is_still_served(connection, stored).await? => Err(
                    "it needs a migration, but a server of an earlier release still uses it; stop all servers first"
                        .into(),
                ),
                Ok(true) => {
                    crate::store::migrations::announce();
                    Ok(true)
                }
                other => other,
            }
        } else if let Some(table) = tables.first() {
            Err(format!("it holds another program's data, such as the table {table}; name an empty database"))
        } else if access == Access::Inspect {
            Err("it is empty; `turnkeep serve` or `turnkeep copy` sets it up".into())
        } else {
            tracing::info!("the database is empty, so it is set up as a new one");
            Ok(true)
        };
        Ok(checked.map_err(|cause| self.error(cause)))
    }
}

/// Whether each connection has a server process to itself. The order of asking shows a pooler that reuses the last
/// one, and one that takes them in turn. Nothing is prepared or set, which a pooler would pass on to other clients.
async fn have_own_sessions(pair: &mut [PgConnection; 2]) -> sqlx::Result<bool> {
    let mut seen = BTreeSet::new();
    for index in [0, 0, 1, 1, 0, 1] {
        let process: i32 = sqlx::raw_sql("SELECT pg_backend_pid()").fetch_one(&mut pair[index]).await?.try_get(0)?;
        seen.insert((process, index));
    }
    Ok(matches!(Vec::from_iter(seen)[..], [(one, _), (other, _)] if one != other))
}

/// Whether a server goes on using the schema of the migration `stored` for longer than one takes to stop. After a
/// migration it would write rows that lack what the migration added.
///
/// A server of any release shows by its listener, but for the moment in which that reconnects. A listener does not show
/// its schema, so this is false in a database that holds several of turnkeep's.
async fn is_still_served(connection: &mut PgConnection, stored: i64) -> sqlx::Result<bool> {
    let sql = "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND query = $2)
        AND (SELECT max(version) FROM turnkeep_migrations) IS NOT DISTINCT FROM $1
        AND (SELECT count(*) FROM pg_class WHERE relname = 'turnkeep_migrations') = 1";
    let (listen, mut was_served) = (format!("LISTEN \"{CHANNEL}\""), true);
    for _ in 0..20 {
        let is_served: bool = sqlx::query_scalar(sql).bind(stored).bind(&listen).fetch_one(&mut *connection).await?;
        if !is_served && !was_served {
            return Ok(false);
        }
        was_served = is_served;
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    Ok(true)
}

/// Migrates the database, under a lock that lets only the first of several servers do it.
async fn migrate(connection: &mut PgConnection, is_outdated: bool) -> Result<(), MigrateError> {
    const LOCK: &str = "hashtext('turnkeep migrations'), hashtext(current_schema())";
    let mut transaction = connection.begin().await?;
    let try_lock = AssertSqlSafe(format!("SELECT pg_try_advisory_xact_lock({LOCK}) IS NOT FALSE"));
    if is_outdated && !sqlx::query_scalar::<_, bool>(try_lock).fetch_one(&mut *transaction).await? {
        tracing::info!("waiting for another server to migrate the database");
        sqlx::query(AssertSqlSafe(format!("SELECT pg_advisory_xact_lock({LOCK})"))).execute(&mut *transaction).await?;
    }
    migrations().set_locking(false).run_direct(None, &mut *transaction, false).await?;
    Ok(transaction.commit().await?)
}

/// The query that says whether a server is of the sort that `target_session_attrs` asks for.
#[derive(Clone, Copy)]
pub(super) struct Target(Option<&'static str>);

impl Target {
    fn of(parameters: &Parameters) -> Result<Self, String> {
        const NAME: &str = "target_session_attrs";
        Ok(Self(match parameters.get(NAME) {
            None | Some("any" | "prefer-standby") => None,
            Some("read-write") => Some("SELECT current_setting('transaction_read_only') = 'off'"),
            Some("read-only") => Some("SELECT current_setting('transaction_read_only') = 'on'"),
            Some("primary") => Some("SELECT NOT pg_is_in_recovery()"),
            Some("standby") => Some("SELECT pg_is_in_recovery()"),
            Some(_) => {
                let values = "any, read-write, read-only, primary, standby or prefer-standby";
                return Err(format!("{} must be {values}", parameters.source(NAME)));
            }
        }))
    }
}

pub(super) async fn configure(connection: &mut PgConnection, target: Target) -> sqlx::Result<()> {
    if let Target(Some(is_wanted)) = target
        && !sqlx::query_scalar::<_, bool>(is_wanted).fetch_one(&mut *connection).await?
    {
        let cause = "it is not what target_session_attrs asks for; name another host, or change that";
        return Err(std::io::Error::other(cause).into());
    }
    sqlx::Executor::execute(connection, SETTINGS).await.map(drop)
}

/// PostgreSQL's migrations. The name of their table marks a database as turnkeep's.
fn migrations() -> Migrator {
    let mut migrations = crate::store::migrations::of("postgres");
    migrations.dangerous_set_table_name("turnkeep_migrations");
    migrations
}

fn cause_of(error: &sqlx::Error) -> Cow<'_, str> {
    match error {
        sqlx::Error::Database(refusal) => refusal.message().into(),
        sqlx::Error::Io(cause) => cause.to_string().into(),
        other => other.to_string().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Location;

    #[test]
    fn no_part_of_a_password_is_shown_however_the_url_is_written() {
        for (url, is_read) in [
            ("postgres://ada:123secret@db.example:6432/games", true),
            (" POSTGRESQL://ada:123%2Fsecret@db.example/games?sslmode=require\n", true),
            ("postgres://ada:se@cret@db.example/games", true),
            ("postgres://db.example/games?user=ada&password=se%40cret", true),
            ("postgres://db.example/games&password=secret", false),
            ("postgres://ada:se@cret?x=y@db.example/games", false),
            ("postgres://ada:123/secret@db.example/games", false),
            ("postgres://ada:123#secret@db.example/games", false),
            ("postgres://ada:123?secret@db.example/games", false),
            ("postgres://ada:secret@db.example:port/games", false),
            ("postgres://ada:secret/games", false),
            ("postgres://ada:secret:5432/games", false),
            ("postgres://ada:123secret@/games?host=/run/postgresql", true),
            ("postgres://ada:123secret@one,two/games", false),
            ("postgres://db.example/games?password=123&secret=x", false),
            ("postgres://db.example/games?sslpassword=secret", false),
            ("postgres://db.example/games?sslmode=require?password=secret", false),
            ("postgres://db.example/games?sslrootcert=ca.crt?password=secret", false),
            ("postgres:/ada:secret@db.example/games", false),
        ] {
            assert!(matches!(url.parse(), Ok(Location::Postgres(_))));
            let database = Database::at(url);
            assert_eq!(database.is_ok(), is_read, "{url}");
            let shown = database.map_or_else(|error| error, |database| database.error("down")).to_string();
            assert!(!shown.contains("cret") && !shown.contains("123"), "{shown}");
        }
    }
}
