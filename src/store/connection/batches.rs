//! Statements that take many rows at once. In them, `$rows` stands for a `SELECT` of those rows, and `$rows(a, b)`
//! also names its columns. The first column is never null.

use sqlx::Arguments;
use sqlx::postgres::PgArguments;

use super::{Arg, Connection, FromRow, Row, hints, numbered};
use crate::store::{Result, StoreError};

/// A condition that repeats a join of `id` with the first column. Without it, PostgreSQL reads all of a table that it has
/// last seen empty, as an outbox mostly is.
const ID_AMONG_ROWS: &str = "$id_among_rows";
const SQLITE_ROWS: usize = 128;
/// The most rows in one PostgreSQL statement. It exceeds the writes in a group, so a group of moves is one statement.
const POSTGRES_ROWS: usize = 1024;

/// Inserts into different tables, none of which reads what another adds. PostgreSQL takes them in one round trip.
#[derive(Default)]
pub(in crate::store) struct Inserts<'a>(Vec<Insert<'a>>);

struct Insert<'a> {
    sql: &'a str,
    cells: Vec<Arg<'a>>,
    width: usize,
}

impl<'a> Inserts<'a> {
    pub(in crate::store) fn and<const N: usize>(
        mut self,
        sql: &'a str,
        rows: impl IntoIterator<Item = [Arg<'a>; N]>,
    ) -> Self {
        let cells: Vec<_> = rows.into_iter().flatten().collect();
        self.0.extend((!cells.is_empty()).then_some(Insert { sql, cells, width: N }));
        self
    }

    pub(in crate::store) async fn run(self, connection: &mut Connection) -> Result<()> {
        let fit_in_one = self.0.len() > 1 && self.0.iter().all(|one| one.cells.len() <= POSTGRES_ROWS * one.width);
        if fit_in_one && let Connection::Postgres(postgres) = connection {
            let (mut parts, mut arrays) = (Vec::new(), PgArguments::default());
            for (index, Insert { sql, cells, width }) in self.0.iter().enumerate() {
                let sql = with_rows(sql, &arrays_source(arrays.len() + 1, *width));
                parts.push(format!("insert{index} AS ({sql})"));
                arrays = with_columns(arrays, cells, *width)?;
            }
            let sql = hints::expand(format!("WITH {} SELECT", parts.join(", ")));
            return postgres.run(sqlx::query_with(sql, arrays)).await.map(drop);
        }
        for Insert { sql, cells, width } in &self.0 {
            connection.run_in_parts::<Row>(sql, cells, *width).await?;
        }
        Ok(())
    }
}

impl Connection {
    pub(in crate::store) async fn run_rows<const N: usize>(&mut self, sql: &str, rows: &[[Arg<'_>; N]]) -> Result<()> {
        self.all_for_rows::<Row, N>(sql, rows).await.map(drop)
    }

    /// Runs a statement for these `$rows`, and gives its result in any order. With no rows, nothing is run.
    pub(in crate::store) async fn all_for_rows<T: FromRow, const N: usize>(
        &mut self,
        sql: &str,
        rows: &[[Arg<'_>; N]],
    ) -> Result<Vec<T>> {
        self.run_in_parts(sql, rows.as_flattened(), N).await
    }

    async fn run_in_parts<T: FromRow>(&mut self, sql: &str, cells: &[Arg<'_>], width: usize) -> Result<Vec<T>> {
        let mut found = Vec::new();
        if let Self::Postgres(postgres) = self {
            let sql = with_rows(sql, &arrays_source(1, width)).replace(ID_AMONG_ROWS, "id = ANY ($1)");
            for cells in cells.chunks(POSTGRES_ROWS * width) {
                let arrays = with_columns(PgArguments::default(), cells, width)?;
                found.extend(postgres.all(sqlx::query_with(hints::expand(&*sql), arrays)).await?);
            }
            return Ok(found);
        }
        for cells in cells.chunks(SQLITE_ROWS * width) {
            // Padded with nulls, so that a few prepared statements serve every count.
            let rows = (cells.len() / width).next_power_of_two();
            let mut padded: Vec<_> = cells.iter().map(Arg::borrowed).collect();
            padded.resize(rows * width, Arg::Number(None));
            let sql = with_rows(sql, &values_source(rows, width)).replace(ID_AMONG_ROWS, "TRUE");
            found.extend(self.all(&sql, &padded).await?);
        }
        Ok(found)
    }
}

/// Replaces `$rows` by a `SELECT` from `source`, whose columns have the names that SQLite gives those of `VALUES`.
pub(in crate::store) fn with_rows(sql: &str, source: &str) -> String {
    let (before, rest) = sql.split_once("$rows").expect("the statement takes rows");
    let Some((names, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) else {
        return format!("{before}SELECT * FROM {source}{rest}");
    };
    let columns = Vec::from_iter(names.split(',').zip(1..).map(|(name, number)| format!("column{number} AS {name}")));
    format!("{before}SELECT {} FROM {source}{after}", columns.join(","))
}

fn values_source(rows: usize, width: usize) -> String {
    // Numbered parameters would each be looked up among all the others.
    let row = format!("(?{})", ",?".repeat(width - 1));
    format!("(VALUES {row}{}) WHERE column1 IS NOT NULL", format!(",{row}").repeat(rows - 1))
}

fn arrays_source(first_parameter: usize, width: usize) -> String {
    format!("unnest({}) AS given ({})", numbered("$", first_parameter, width), numbered("column", 1, width))
}

/// Binds one PostgreSQL array for each column of `cells`, of the type that the column has in the first row.
fn with_columns(mut arrays: PgArguments, cells: &[Arg<'_>], width: usize) -> Result<PgArguments> {
    for first in 0..width {
        macro_rules! add {
            ($($variant:ident $borrow:ident),*) => {
                match cells[first] {$(
                    Arg::$variant(_) => {
                        let column = cells[first..].iter().step_by(width);
                        let column: Vec<_> =
                            column.map(|cell| if let Arg::$variant(value) = cell { value.$borrow() } else { None }).collect();
                        arrays.add(column)
                    }
                )*}
            };
        }
        add!(Flag as_ref, Number as_ref, Real as_ref, Text as_deref, Bytes as_deref, Id as_ref)
            .map_err(|error| StoreError::Failed(error.to_string()))?;
    }
    Ok(arrays)
}
