//! The list of the games that a server offers.

use std::sync::Arc;

use super::kind::Kind;
use crate::engine::text::{quoted, shortened};
use crate::engine::{AnyKind, Invalid, Leaderboard, Rules};

/// The games that a server offers.
///
/// ```
/// use turnkeep::games::{Sokoban, Twenty48};
/// use turnkeep::{Catalog, Kind};
///
/// let catalog = Catalog::new().with(Kind::<Twenty48>::new()).with(Kind::<Sokoban>::new().with_levels());
/// ```
#[derive(Clone, Default)]
pub struct Catalog {
    kinds: Vec<Arc<dyn AnyKind>>,
}

impl Catalog {
    /// Makes a catalog without games.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game. Of several rules versions, new games get the highest.
    ///
    /// # Panics
    /// If the catalog already has this version of this game.
    pub fn with<R: Rules>(mut self, kind: Kind<R>) -> Self {
        assert!(self.version(R::ABOUT.id, R::ABOUT.version).is_err(), "{} is listed twice", R::ABOUT.id);
        self.kinds.push(Arc::new(kind));
        self
    }

    /// The newest version of each game.
    pub(crate) fn current(&self) -> impl Iterator<Item = &Arc<dyn AnyKind>> {
        self.kinds.iter().filter(|kind| {
            let this = kind.about();
            !self.kinds.iter().any(|other| other.about().id == this.id && other.about().version > this.version)
        })
    }

    /// Finds a game by the id that a client gives, in any letter case.
    pub(crate) fn find(&self, id: &str) -> Result<&Arc<dyn AnyKind>, Invalid> {
        let found = self.current().find(|kind| kind.about().id.eq_ignore_ascii_case(id.trim()));
        found.ok_or_else(|| Self::unknown_kind(id, self.ids()))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &'static str> {
        self.current().map(|kind| kind.about().id)
    }

    pub(crate) fn unknown_kind<'a>(id: &str, known: impl Iterator<Item = &'a str>) -> Invalid {
        const LISTED_CHARS: usize = 500;
        let fault = if id.is_empty() { "kind is missing".into() } else { format!("unknown kind {}", quoted(id)) };
        Invalid::new(format!(
            "{fault}; the kinds are {}",
            shortened(&known.collect::<Vec<_>>().join(", "), LISTED_CHARS)
        ))
    }

    /// Finds the rules version that a stored game began with.
    pub(crate) fn version(&self, id: &str, version: u32) -> Result<&Arc<dyn AnyKind>, Invalid> {
        let found = self.kinds.iter().find(|kind| kind.about().id == id && kind.about().version == version);
        found.ok_or_else(|| Invalid::new(format!("this build has no rules version {version} of kind {}", quoted(id))))
    }

    /// Finds a leaderboard by its id, and gives the id of its game too.
    pub(crate) fn leaderboard(&self, id: &str) -> Option<(&'static str, Leaderboard)> {
        self.kinds.iter().find_map(|kind| Some((kind.about().id, kind.leaderboard(id)?)))
    }
}
