//! The options that games were lately set up with. Games with the same options share them, so a large map is
//! parsed once and held once.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::engine::{AnyKind, Variant};
use crate::limits::{self, costs};
use crate::service::Result;
use crate::service::levels::Levels;
use crate::service::weighted_cache::{WeightedCache, weighted_cache};
use crate::store::{OptionsHash, StoredOptions};

const BYTES: u64 = 24 << 20;
const BYTES_PER_VARIANT: u64 = 1000;
/// The longest options that are stored in their game's row. Longer ones are stored once for all their games.
const MAX_INLINE_BYTES: usize = 2048;

/// The key of a cached variant: a kind's id, its rules version, and a hash of the options.
type Key = (&'static str, u32, OptionsHash);

pub(crate) fn hash_of(options: &str) -> OptionsHash {
    Sha256::digest(options).into()
}

pub(crate) fn stored_form(options: &str) -> StoredOptions {
    if options.len() > MAX_INLINE_BYTES {
        StoredOptions::Shared(hash_of(options))
    } else {
        StoredOptions::Inline(options.into())
    }
}

pub(crate) struct Variants {
    pub(super) levels: Arc<Levels>,
    cache: WeightedCache<Key, Variant>,
}

impl Variants {
    pub(crate) fn new(levels: Arc<Levels>) -> Self {
        Self { levels, cache: weighted_cache(BYTES, |variant| BYTES_PER_VARIANT + 2 * u64::from(variant.size.shown)) }
    }

    pub(crate) async fn of(&self, kind: &Arc<dyn AnyKind>, options: &str) -> Result<Variant> {
        self.get_or_parse(kind, hash_of(options), async { Ok(options) }).await
    }

    /// The cached variant under `key`, or else the one that is parsed from `options`, which is awaited only then.
    pub(crate) async fn get_or_parse(
        &self,
        kind: &Arc<dyn AnyKind>,
        key: OptionsHash,
        options: impl Future<Output = Result<impl AsRef<str>>>,
    ) -> Result<Variant> {
        let parse = async {
            let options = options.await?;
            limits::reserve_and_offload(costs::parsing(options.as_ref())).await?;
            Ok(Variant::new(kind.clone(), options.as_ref())?)
        };
        let variant: Result<_> =
            self.cache.get_or_insert_async(&(kind.about().id, kind.about().version, key), parse).await;
        let variant = variant?;
        limits::reserve_and_offload(costs::game(variant.size)).await?;
        Ok(variant)
    }
}
