//! The games that come with turnkeep.

mod dunslip;
mod schwarzer_peter;
mod sokoban;
mod twenty48;

pub use dunslip::Dunslip;
pub use schwarzer_peter::SchwarzerPeter;
pub use sokoban::Sokoban;
pub use twenty48::Twenty48;
