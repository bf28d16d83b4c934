//! Planner hints: pieces of SQL that change no result, but decide which index a statement uses.

use sqlx::AssertSqlSafe;

/// Each planner hint: the name that statements use for it, and its SQL.
const HINTS: [(&str, &str); 4] = [
    // Follows a text column, and keeps the planner off its index. Another condition finds the rows by a key, and
    // without statistics the planner might read, say, all finished games instead.
    ("$no_index", "|| ''"),
    // Follows a number column, and keeps the planner off its index.
    ("$no_number_index", "+ 0"),
    // A join in which SQLite reads the left table first, and looks each of its few rows up in the right one.
    ("$then_join", "CROSS JOIN"),
    // Matches every entry, so that a search can use all of the key `(list, hidden, key)`.
    ("$hidden_or_not", "hidden IN (FALSE, TRUE)"),
];

/// Replaces the names of planner hints by their SQL. `sql` is the store's own text; what users send is always a
/// parameter.
pub(super) fn expand(sql: impl Into<String>) -> AssertSqlSafe<String> {
    let replace = |sql: String, &(name, hint)| if sql.contains::<&str>(name) { sql.replace(name, hint) } else { sql };
    AssertSqlSafe(HINTS.iter().fold(sql.into(), replace))
}
