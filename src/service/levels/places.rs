//! Where a game's level is in its pack, which its owner may have changed or deleted since.

use quick_cache::sync::Cache;
use serde::Serialize;
use utoipa::ToSchema;

use super::Levels;
use crate::model::{Level, LevelPlace, Pack};
use crate::service::{Result, Viewer};
use crate::store::LevelRef;

/// A cache of games' levels, by the store's revision and the level's id, pack and number.
pub(super) type PlaceCache = Cache<(u64, String, String, u32), Option<Level>>;

pub(super) fn new_cache() -> PlaceCache {
    Cache::new(4000)
}

/// A level's place in a pack.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LevelPlace)]
pub(crate) struct PlaceView {
    pub(crate) id: String,
    pub(crate) pack: String,
    pub(crate) number: u32,
    /// The level's title. It is null, as are `next` and `pack_name`, once the pack no longer has the level.
    pub(crate) title: Option<String>,
    /// The next level, as `PACK/NUMBER`.
    pub(crate) next: Option<String>,
    pub(crate) pack_name: Option<String>,
}

impl From<Level> for PlaceView {
    fn from(Level { place: LevelPlace { id, pack, number, title, next }, pack_name, .. }: Level) -> Self {
        Self { id, pack, number, title, next, pack_name: Some(pack_name) }
    }
}

impl Levels {
    /// The pack and number at which a game's level was when the game began, with the level's present title.
    pub(crate) async fn place_now(&self, began: &LevelPlace, viewer: Viewer) -> Result<PlaceView> {
        let LevelPlace { id, pack, number, .. } = began.clone();
        let look_up = || Box::pin(self.store.level(LevelRef::Formerly(began), viewer.is_admin()));
        let now = if viewer.is_admin() {
            look_up().await?
        } else {
            // A built-in pack changes only with a new build.
            let revision = if Pack::is_built_in(&pack) { 0 } else { self.store.revision().await? };
            self.places
                .get_or_insert_async(&(revision, id.clone(), pack.clone(), number), async { look_up().await })
                .await?
        };
        Ok(match now {
            Some(level) => PlaceView { number, ..level.into() },
            None => PlaceView { id, pack, number, title: None, next: None, pack_name: None },
        })
    }

    /// Where a level was before its owner replaced it, if `named` is that `PACK/NUMBER` or the level's id.
    pub(crate) async fn former_place(&self, named: &str, level: &str) -> Result<Option<LevelPlace>> {
        let place = named.rsplit_once('/').and_then(|(pack, number)| Some((pack, number.parse().ok()?)));
        let place = place.filter(|(pack, _)| !pack.contains('\0'));
        Ok(if place.is_some() || named == level { self.store.former_place(level, place).await? } else { None })
    }
}
