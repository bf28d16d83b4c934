//! Pages of lists.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Result, cursor};

/// The size at which a page of a list ends early.
pub(super) const PAGE_BYTES: usize = 4 << 20;

/// One page of a list.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Page<T> {
    pub(crate) items: Vec<T>,
    /// The `cursor` to send for the next page; null on the last page.
    pub(crate) next_cursor: Option<String>,
}

impl<T> Page<T> {
    pub(crate) fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(convert).collect(), next_cursor: self.next_cursor }
    }

    /// A page of a short list that is read whole each time.
    pub(crate) fn among(
        all: impl IntoIterator<Item = T>,
        list: &str,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Self> {
        let skipped: usize = cursor::read(list, cursor)?.unwrap_or(0);
        Ok(Self::cut(all.into_iter().skip(skipped).take(limit + 1).collect(), limit, |_| {
            cursor::write(list, &(skipped + limit))
        }))
    }

    /// Makes a page from up to `limit + 1` items, of which the last only shows that there are more.
    pub(crate) fn cut(mut items: Vec<T>, limit: usize, cursor_after: impl FnOnce(&T) -> String) -> Self {
        let has_more = items.len() > limit;
        items.truncate(limit);
        Self { next_cursor: items.last().filter(|_| has_more).map(cursor_after), items }
    }
}
