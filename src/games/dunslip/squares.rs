//! A set of squares whose size and speed do not depend on how crowded the board is.

use serde::{Deserialize, Serialize};

use crate::grid::Square;

/// One bit for each square of a board, column by column, which is the order in which squares sort.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct SquareSet {
    height: u8,
    len: u16,
    bits: Vec<u8>,
}

impl SquareSet {
    pub(super) fn new(width: u8, height: u8, squares: impl IntoIterator<Item = Square>) -> Self {
        let bytes = (usize::from(width) * usize::from(height)).div_ceil(8);
        let mut set = Self { height, len: 0, bits: vec![0; bytes] };
        squares.into_iter().for_each(|square| set.insert(square));
        set
    }

    pub(super) fn len(&self) -> usize {
        self.len.into()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn contains(&self, square: Square) -> bool {
        let (byte, bit) = self.place(square);
        self.bits[byte] & bit != 0
    }

    pub(super) fn insert(&mut self, square: Square) {
        let (byte, bit) = self.place(square);
        self.len += u16::from(!self.contains(square));
        self.bits[byte] |= bit;
    }

    /// Takes a square out, and says whether it was there.
    pub(super) fn remove(&mut self, square: Square) -> bool {
        let (byte, bit) = self.place(square);
        let was_there = self.contains(square);
        self.len -= u16::from(was_there);
        self.bits[byte] &= !bit;
        was_there
    }

    /// The squares in the set, by x and then by y.
    pub(super) fn sorted(&self) -> Vec<Square> {
        let height = usize::from(self.height);
        let mut squares = Vec::with_capacity(self.len());
        for (byte, &bits) in self.bits.iter().enumerate().filter(|&(_, &bits)| bits != 0) {
            let indices = (0..8).filter(|bit| bits >> bit & 1 == 1).map(|bit| byte * 8 + bit);
            squares.extend(indices.map(|index| [(index / height) as u8, (index % height) as u8]));
        }
        squares
    }

    fn place(&self, [x, y]: Square) -> (usize, u8) {
        let index = usize::from(x) * usize::from(self.height) + usize::from(y);
        (index / 8, 1 << (index % 8))
    }
}
