//! The options that games were lately set up with. Most games have the same as many others, and
//! sharing them saves a quarter of a game's memory.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::engine::{AnyKind, Invalid, Variant};

const BYTES: u64 = 4 << 20;
const BYTES_PER_VARIANT: u64 = 1000;

/// A kind's id and rules version, and options as they were written.
type Key = (&'static str, u32, String);

pub(super) struct Variants(Cache<Key, Variant, BySize>);

impl Variants {
    pub(super) fn new() -> Self {
        Self(Cache::with_weighter((BYTES / BYTES_PER_VARIANT) as usize, BYTES, BySize))
    }

    pub(super) fn of(&self, kind: &Arc<dyn AnyKind>, options: &str) -> Result<Variant, Invalid> {
        let key = (kind.about().id, kind.about().version, options.to_owned());
        if let Some(known) = self.0.get(&key) {
            return Ok(known);
        }
        Variant::new(kind.clone(), options).inspect(|variant| self.0.insert(key, variant.clone()))
    }
}

#[derive(Clone)]
struct BySize;

impl Weighter<Key, Variant> for BySize {
    fn weight(&self, (_, _, options): &Key, _: &Variant) -> u64 {
        BYTES_PER_VARIANT + 3 * options.len() as u64
    }
}
