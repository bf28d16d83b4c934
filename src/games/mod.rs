//! The games that come with turnkeep.

mod dunslip;
mod sokoban;
mod twenty48;

pub use dunslip::Dunslip;
pub use sokoban::Sokoban;
pub use twenty48::Twenty48;
