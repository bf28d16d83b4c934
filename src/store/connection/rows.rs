//! Statements that take many rows at once. In them, `{rows}` stands for a `SELECT` of those rows, whose columns are
//! `column1`, `column2` and so on. The first column is never null.

use sqlx::AssertSqlSafe;
use sqlx::postgres::PgArguments;

use super::{Arg, Connection, Row, placeholders};
use crate::store::{Result, StoreError};

const SQLITE_ROWS: usize = 128;
/// More than a group has writes, so that a group of moves is one statement.
const POSTGRES_ROWS: usize = 1024;

impl Connection {
    pub(in crate::store) async fn run_rows<const N: usize>(&mut self, sql: &str, rows: &[[Arg<'_>; N]]) -> Result<()> {
        self.all_for_rows::<(), N>(sql, rows).await.map(drop)
    }

    /// What the statement gives, in any order. With no rows, nothing is run.
    pub(in crate::store) async fn all_for_rows<T: Row, const N: usize>(
        &mut self,
        sql: &str,
        rows: &[[Arg<'_>; N]],
    ) -> Result<Vec<T>> {
        self.run_in_parts(sql, rows.as_flattened(), N).await
    }

    async fn run_in_parts<T: Row>(&mut self, sql: &str, cells: &[Arg<'_>], width: usize) -> Result<Vec<T>> {
        let mut found = Vec::new();
        if let Self::Postgres(postgres) = self {
            let sql = sql.replace("{rows}", &select_from_arrays(width));
            for cells in cells.chunks(POSTGRES_ROWS * width) {
                let query = sqlx::query_as_with(AssertSqlSafe(&*sql), arrays(cells, width)?);
                found.extend(postgres.all(query).await?);
            }
            return Ok(found);
        }
        for cells in cells.chunks(SQLITE_ROWS * width) {
            // Padded with nulls, so that a few prepared statements serve every count.
            let (rows, mut padded) = ((cells.len() / width).next_power_of_two(), cells.to_vec());
            padded.resize(rows * width, Arg::Number(None));
            found.extend(self.all(&sql.replace("{rows}", &select_from_values(rows, width)), &padded).await?);
        }
        Ok(found)
    }
}

/// Numbered parameters would each be looked up among all the others.
fn select_from_values(rows: usize, width: usize) -> String {
    let row = format!("(?{})", ",?".repeat(width - 1));
    format!("SELECT * FROM (VALUES {row}{}) WHERE column1 IS NOT NULL", format!(",{row}").repeat(rows - 1))
}

fn select_from_arrays(width: usize) -> String {
    let arrays = placeholders(1, width);
    format!("SELECT * FROM unnest({arrays}) AS given ({})", arrays.replace('$', "column"))
}

/// One array for each column, of the type that it has in the first row.
fn arrays(cells: &[Arg<'_>], width: usize) -> Result<PgArguments> {
    let mut arrays = PgArguments::default();
    for first in 0..width {
        macro_rules! add {
            ($($variant:ident),*) => {
                match cells[first] {$(
                    Arg::$variant(_) => {
                        let column = cells[first..].iter().step_by(width);
                        let column: Vec<_> =
                            column.map(|cell| if let Arg::$variant(value) = *cell { value } else { None }).collect();
                        sqlx::Arguments::add(&mut arrays, column)
                    }
                )*}
            };
        }
        add!(Flag, Number, Real, Text, Bytes, Id).map_err(|error| StoreError::Failed(error.to_string()))?;
    }
    Ok(arrays)
}
