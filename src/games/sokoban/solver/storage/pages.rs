//! A list that grows a page at a time, so that it never pauses to copy itself or needs twice its size.

use crate::games::sokoban::solver::{Meter, Spent};

const PAGE_BYTES: usize = 16 * 1024;

/// A list of rows of one length, kept in pages that are never copied.
pub struct Pages<T> {
    pages: Vec<Vec<T>>,
    width: usize,
    /// The base-2 logarithm of the number of rows in a page.
    shift: u32,
    len: u32,
}

impl<T: Copy> Pages<T> {
    pub fn new(width: usize) -> Self {
        Self { pages: Vec::new(), width, shift: (PAGE_BYTES / (width * size_of::<T>())).max(1).ilog2(), len: 0 }
    }

    /// Adds a row, and gives its number.
    pub fn push(&mut self, row: impl IntoIterator<Item = T>, meter: &Meter) -> Result<u32, Spent> {
        let (page, _) = self.locate(self.len);
        if page == self.pages.len() {
            let capacity = self.width << self.shift;
            // The list of pages does double, so it may briefly hold three entries for each.
            meter.claim(capacity * size_of::<T>() + 3 * size_of::<Vec<T>>())?;
            self.pages.push(Vec::with_capacity(capacity));
        }
        self.pages[page].extend(row);
        self.len = self.len.checked_add(1).ok_or(Spent)?;
        Ok(self.len - 1)
    }

    pub fn row(&self, number: u32) -> &[T] {
        let (page, start) = self.locate(number);
        &self.pages[page][start..start + self.width]
    }

    pub fn row_mut(&mut self, number: u32) -> &mut [T] {
        let (page, start) = self.locate(number);
        &mut self.pages[page][start..start + self.width]
    }

    fn locate(&self, number: u32) -> (usize, usize) {
        ((number >> self.shift) as usize, (number as usize & ((1 << self.shift) - 1)) * self.width)
    }
}
