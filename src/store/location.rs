//! Decides which database a `--database` names.

use std::path::PathBuf;
use std::str::FromStr;

use sqlx::sqlite::SqliteConnectOptions;

use super::OpenError;

/// Where a database is. A URL may hold a password, so this type cannot be printed.
pub(crate) enum Location {
    Sqlite(PathBuf),
    /// A PostgreSQL database, by a URL that is not checked yet.
    Postgres(String),
}

impl FromStr for Location {
    type Err = OpenError;

    /// Reads a database's location from a path, a `sqlite:` URL or a `postgres://` URL.
    fn from_str(text: &str) -> Result<Self, OpenError> {
        let refuse = |cause: &str| Err(OpenError(cause.into()));
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        // One letter before the colon is a drive.
        let has_credentials = scheme.len() > 1 && rest.contains('@');
        if matches!(&*scheme.trim().to_lowercase(), "postgres" | "postgresql") {
            Ok(Self::Postgres(text.trim().into()))
        } else if text == ":memory:"
            || scheme == "sqlite" && (text.contains(":memory:") || text.contains("mode=memory"))
        {
            refuse("a database in memory would lose its games; give --database a path")
        } else if scheme == "sqlite" {
            let options = SqliteConnectOptions::from_str(text);
            let options = options.map_err(|error| OpenError(format!("{text} is no SQLite URL: {error}")))?;
            Ok(Self::Sqlite(options.get_filename().into()))
        } else if has_credentials || ["://", "password=", "dbname="].iter().any(|sign| text.contains(sign)) {
            // As a path, its password would be repeated in errors.
            refuse("a database is named by a path, a sqlite: URL or a postgres:// URL, and by no other")
        } else {
            Ok(Self::Sqlite(text.into()))
        }
    }
}
