//! Copies an SQLite database into PostgreSQL. It is one transaction, so a copy that is cut short
//! leaves nothing behind.

use std::hash::{DefaultHasher, Hash, Hasher};

use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Executor, PgConnection, QueryBuilder, Row};
use uuid::Uuid;

use super::sqlite::Snapshot;
use super::{Access, Location, OpenError, postgres};

pub(super) const TABLES: [&str; 44] = [
    "players",
    "shared_options",
    "games",
    "seats",
    "chunks",
    "notes",
    "plans",
    "endings",
    "boards",
    "ranks",
    "spans",
    "rank_updates",
    "packs",
    "levels",
    "pack_levels",
    "solved",
    "script_sources",
    "script_versions",
    "script_kinds",
    "script_files",
    "script_assets",
    "match_seats",
    "rating_changes",
    "ratings",
    "sessions",
    "link_codes",
    "identities",
    "used_sign_ins",
    "server_values",
    "erasures",
    "former_levels",
    "contests",
    "contest_deals",
    "contest_entrants",
    "erased_entrants",
    "pairings",
    "guest_seats",
    "opponents",
    "barred_players",
    "heartbeat",
    "outages",
    "notices",
    "push_subscriptions",
    "admin_acts",
];

/// How many rows of a table the copy inserts at once. Scripts' files, deals and endings take up to 1 MiB each, and assets 4.
fn rows_per_statement(table: &str) -> usize {
    if table.starts_with("script_") || ["contest_deals", "endings"].contains(&table) { 16 } else { 500 }
}

#[derive(Hash)]
enum Value {
    Flag(Option<bool>),
    Number(Option<i64>),
    /// A floating-point number as its bits, which can be hashed.
    Real(Option<u64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
    Id(Option<Uuid>),
}

/// Reads a row of either database by the types of its PostgreSQL columns.
macro_rules! values {
    ($row:expr, $types:expr) => {{
        let value = |(index, &kind): (usize, &&str)| match kind {
            "boolean" => $row.try_get(index).map(Value::Flag),
            "bigint" => $row.try_get(index).map(Value::Number),
            "double precision" => $row.try_get(index).map(|real: Option<f64>| Value::Real(real.map(f64::to_bits))),
            "bytea" => $row.try_get(index).map(Value::Bytes),
            "uuid" => $row.try_get(index).map(Value::Id),
            _ => $row.try_get(index).map(Value::Text),
        };
        $types.iter().enumerate().map(value).collect::<sqlx::Result<Vec<_>>>()
    }};
}

/// Copies an SQLite database into PostgreSQL, and gives the number of rows in each table. `progress` is told how many
/// rows are written or read back, and of how many.
pub(crate) async fn copy(
    from: &Location,
    to: &Location,
    progress: impl FnMut(u64, u64),
) -> Result<Vec<(&'static str, u64)>, OpenError> {
    let (Location::Sqlite(from), Location::Postgres(to)) = (from, to) else {
        return Err(OpenError("copy goes --from an SQLite file --to a postgres:// URL".into()));
    };
    let (mut source, mut database) = (Snapshot::of(from).await?, postgres::Database::at(to)?);
    let total = count_rows(&mut source).await.map_err(|error| source.error(error))?;
    let target = database.prepare(Access::Serve).await?;
    let mut copier = Copier { source, target, done: 0, total: 2 * total, progress };
    copier.run().await.map_err(|failure| match failure {
        Failure::Source(error) => copier.source.error(format!("cannot read it ({error}); nothing was copied")),
        Failure::Served => copier.source.error("a server started on it meanwhile; stop that, and run the copy again"),
        Failure::Target(error) => database.error(format!("the copy broke off ({error}); run it again")),
        Failure::NotEmpty => database
            .error("it holds players, games, scripts or contests already, and a copy overwrites nothing; name an empty database"),
        Failure::Differs(table) => {
            database.error(format!("{table} reads back other than it was written; nothing was copied"))
        }
    })
}

enum Failure {
    Source(sqlx::Error),
    Served,
    Target(sqlx::Error),
    NotEmpty,
    Differs(&'static str),
}

impl From<sqlx::Error> for Failure {
    fn from(error: sqlx::Error) -> Self {
        Self::Target(error)
    }
}

async fn count_rows(source: &mut Snapshot) -> sqlx::Result<u64> {
    let counts = TABLES.map(|table| format!("(SELECT count(*) FROM ({}))", Snapshot::select(table, &["1"])));
    sqlx::query_scalar(AssertSqlSafe(format!("SELECT {}", counts.join(" + ")))).fetch_one(source.connection()).await
}

struct Copier<P> {
    source: Snapshot,
    target: PgConnection,
    done: u64,
    total: u64,
    progress: P,
}

impl<P: FnMut(u64, u64)> Copier<P> {
    async fn run(&mut self) -> Result<Vec<(&'static str, u64)>, Failure> {
        self.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10min'").await?;
        // Asked before the lock too, which would hold up the servers of a database in use.
        self.check_empty().await?;
        self.execute(&format!("LOCK TABLE {}", TABLES.join(", "))).await?;
        self.check_empty().await?;
        // A server that was tried on the target has left what is built in. The spans are copied, not counted anew.
        self.execute(
            "DELETE FROM packs; DELETE FROM levels; DELETE FROM pack_levels; DELETE FROM server_values; DELETE FROM used_sign_ins;
             DELETE FROM contests; DELETE FROM contest_deals;
             ALTER TABLE ranks DISABLE TRIGGER USER",
        )
        .await?;
        let mut counts = Vec::new();
        for table in TABLES {
            let sql = "SELECT attname::text, atttypid::regtype::text FROM pg_attribute
                WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum";
            let columns: Vec<(String, String)> = sqlx::query_as(sql).bind(table).fetch_all(&mut self.target).await?;
            let (names, types): (Vec<_>, Vec<_>) = columns.iter().map(|(name, kind)| (&**name, &**kind)).unzip();
            let written = self.write(table, &names, &types).await?;
            if self.read_back(table, &types).await? != written {
                return Err(Failure::Differs(table));
            }
            counts.push((table, written.rows));
        }
        self.execute("ALTER TABLE ranks ENABLE TRIGGER USER").await?;
        // A plan for a table that is known to be empty reads it whole, and is kept as the table grows.
        for (table, _) in counts.iter().filter(|(_, rows)| *rows > 0) {
            self.execute(&format!("ANALYZE {table}")).await?;
        }
        if self.source.may_have_been_served() {
            return Err(Failure::Served);
        }
        self.execute("COMMIT").await?;
        Ok(counts)
    }

    async fn execute(&mut self, sql: &str) -> sqlx::Result<()> {
        self.target.execute(sqlx::raw_sql(AssertSqlSafe(sql))).await.map(drop)
    }

    async fn check_empty(&mut self) -> Result<(), Failure> {
        let sql =
            "SELECT EXISTS (SELECT FROM players) OR EXISTS (SELECT FROM games) OR EXISTS (SELECT FROM script_kinds)
                   OR EXISTS (SELECT FROM contests WHERE id <> 'daily-2048')";
        if sqlx::query_scalar(sql).fetch_one(&mut self.target).await? { Err(Failure::NotEmpty) } else { Ok(()) }
    }

    async fn write(&mut self, table: &str, names: &[&str], types: &[&str]) -> Result<Digest, Failure> {
        let rows = sqlx::query(AssertSqlSafe(Snapshot::select(table, names))).fetch(self.source.connection());
        let mut batches =
            rows.and_then(|row| std::future::ready(values!(row, types))).try_chunks(rows_per_statement(table));
        let mut digest = Digest::default();
        while let Some(batch) = batches.try_next().await.map_err(|stopped| Failure::Source(stopped.1))? {
            let mut insert = QueryBuilder::new(format!("INSERT INTO {table} "));
            insert.push_values(&batch, |mut row, values| {
                digest.add(values);
                for value in values {
                    match value {
                        Value::Flag(value) => row.push_bind(value),
                        Value::Number(value) => row.push_bind(value),
                        Value::Real(bits) => row.push_bind(bits.map(f64::from_bits)),
                        Value::Text(value) => row.push_bind(value),
                        Value::Bytes(value) => row.push_bind(value),
                        Value::Id(value) => row.push_bind(value),
                    };
                }
            });
            insert.build().execute(&mut self.target).await?;
            self.done += batch.len() as u64;
            (self.progress)(self.done, self.total);
        }
        Ok(digest)
    }

    async fn read_back(&mut self, table: &str, types: &[&str]) -> sqlx::Result<Digest> {
        let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut self.target);
        let mut digest = Digest::default();
        while let Some(row) = rows.try_next().await? {
            digest.add(&values!(row, types)?);
            self.done += 1;
            (self.progress)(self.done, self.total);
        }
        Ok(digest)
    }
}

/// A checksum of a table's rows that does not depend on their order.
#[derive(Default, PartialEq)]
struct Digest {
    rows: u64,
    sum_of_hashes: u64,
}

impl Digest {
    fn add(&mut self, row: &[Value]) {
        let mut hasher = DefaultHasher::new();
        row.hash(&mut hasher);
        self.rows += 1;
        self.sum_of_hashes = self.sum_of_hashes.wrapping_add(hasher.finish());
    }
}
