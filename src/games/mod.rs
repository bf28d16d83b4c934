//! The games that come with turnkeep.

mod dunslip;
mod twenty48;

pub use dunslip::Dunslip;
pub use twenty48::Twenty48;
