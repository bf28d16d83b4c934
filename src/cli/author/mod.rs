//! The commands for the author of a game in JavaScript.

mod assets;
mod check;
mod dev;
mod folder;
mod new;
mod publish;
mod replay;

pub(super) use check::Check;
pub(super) use dev::Dev;
pub(super) use folder::{GameFolder, RulesFile};
pub(super) use new::New;
pub(super) use publish::Publish;
pub(super) use replay::Replay;
