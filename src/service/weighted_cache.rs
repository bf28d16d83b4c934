//! A cache that is bounded by the bytes of its items, some of which may be large.

use std::hash::Hash;

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

pub(super) type WeightedCache<K, V> = Cache<K, V, ByFunction<V>>;

pub(super) fn weighted_cache<K: Eq + Hash, V: Clone>(bytes: u64, bytes_of: fn(&V) -> u64) -> WeightedCache<K, V> {
    // One shard, since none takes an item that is larger than itself.
    let options = OptionsBuilder::new().shards(1).estimated_items_capacity(1000).weight_capacity(bytes).build();
    let options = options.expect("both capacities are given");
    Cache::with_options(options, ByFunction(bytes_of), DefaultHashBuilder::default(), DefaultLifecycle::default())
}

#[derive(Clone)]
pub(super) struct ByFunction<V>(fn(&V) -> u64);

impl<K, V> Weighter<K, V> for ByFunction<V> {
    fn weight(&self, _: &K, value: &V) -> u64 {
        self.0(value)
    }
}
