//! The migrations, from inside the binary. sqlx's own macro for this would build sqlx, rustls and SQLite twice.

use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AssertSqlSafe, SqlSafeStr};

#[derive(rust_embed::Embed)]
#[folder = "migrations"]
struct Files;

/// The migrations in one database's folder, whose files are named `VERSION_DESCRIPTION.sql`.
pub(super) fn of(folder: &str) -> Migrator {
    let read = |path: &str| {
        let (version, description) =
            path.strip_prefix(folder)?.strip_prefix('/')?.strip_suffix(".sql")?.split_once('_')?;
        let sql = AssertSqlSafe(String::from_utf8(Files::get(path)?.data.into()).ok()?).into_sql_str();
        Some(Migration::new(
            version.parse().ok()?,
            description.replace('_', " ").into(),
            MigrationType::Simple,
            sql,
            false,
        ))
    };
    Migrator::with_migrations(Files::iter().filter_map(|path| read(&path)).collect())
}

/// Whether a database whose last migration is `stored` needs more. Refuses one that is too new.
pub(super) fn is_outdated(stored: i64, migrations: &Migrator) -> Result<bool, String> {
    let known = migrations.iter().map(|migration| migration.version).max().unwrap_or(0);
    if stored > known {
        return Err(format!(
            "it was written by a newer turnkeep (schema {stored}, and this build knows {known}); upgrade turnkeep"
        ));
    }
    Ok(stored < known)
}

pub(super) fn announce() {
    tracing::info!("migrating the database; a large one takes minutes");
}
