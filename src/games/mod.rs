//! The games that come with turnkeep.

mod twenty48;

pub use twenty48::Twenty48;
