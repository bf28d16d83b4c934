//! What SQLite's result codes say of the cause of an error.

use libsqlite3_sys::{
    SQLITE_BUSY, SQLITE_CANTOPEN, SQLITE_CORRUPT, SQLITE_FULL, SQLITE_IOERR, SQLITE_LOCKED, SQLITE_NOMEM,
    SQLITE_NOTADB, SQLITE_PROTOCOL, SQLITE_READONLY,
};
use sqlx::error::DatabaseError;

/// SQLite's result codes for a full disk. A limit on the size of files, or a quota, shows as an I/O error.
pub(super) const NO_ROOM: &[i32] = &[SQLITE_FULL, SQLITE_IOERR];
/// SQLite's result codes for a file of the database that cannot be made or written.
pub(super) const UNWRITABLE: &[i32] = &[SQLITE_FULL, SQLITE_IOERR, SQLITE_READONLY, SQLITE_CANTOPEN, SQLITE_PROTOCOL];
pub(super) const DAMAGED: &[i32] = &[SQLITE_CORRUPT, SQLITE_NOTADB];

pub(super) fn is(error: &sqlx::Error, codes: &[i32]) -> bool {
    error.as_database_error().is_some_and(|error| has_code(error, codes))
}

/// Whether an error is caused by the machine rather than by the statement: a lock, no memory, no space.
pub(super) fn is_transient(error: &dyn DatabaseError) -> bool {
    has_code(error, UNWRITABLE) || has_code(error, &[SQLITE_BUSY, SQLITE_LOCKED, SQLITE_NOMEM])
}

/// SQLite's own words for an error.
pub(super) fn cause_of(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned())
}

fn has_code(error: &dyn DatabaseError, codes: &[i32]) -> bool {
    error.code().and_then(|code| code.parse::<i32>().ok()).is_some_and(|extended| codes.contains(&(extended & 0xff)))
}
