//! Lets the names and metrics of scripts and contests live as long as those of a Rust game, which are constants.
//!
//! Only the operator can add any, and each is kept once however many versions have it.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::LazyLock;

use parking_lot::Mutex;

use crate::engine::Metric;

type Known<T> = LazyLock<Mutex<HashSet<&'static T>>>;

fn intern<T: Eq + Hash + ?Sized>(known: &Known<T>, value: Box<T>) -> &'static T {
    let mut known = known.lock();
    let kept = known.get(&*value).copied().unwrap_or_else(|| Box::leak(value));
    known.insert(kept);
    kept
}

pub(crate) fn text(text: &str) -> &'static str {
    static KNOWN: Known<str> = LazyLock::new(Mutex::default);
    intern(&KNOWN, text.into())
}

pub(crate) fn metrics(metrics: impl Iterator<Item = Metric>) -> &'static [Metric] {
    static KNOWN: Known<[Metric]> = LazyLock::new(Mutex::default);
    intern(&KNOWN, metrics.collect())
}
