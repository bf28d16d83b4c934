//! A `rules.js`, as text.

use std::sync::Arc;

use crate::engine::{Invalid, RulesHash, text};

pub(crate) struct Source {
    /// Of the file's bytes, which is what anyone can compute.
    pub(crate) hash: RulesHash,
    pub(crate) text: String,
}

impl Source {
    pub(crate) const MAX_BYTES: usize = 1 << 20;

    pub(crate) fn new(bytes: &[u8]) -> Result<Arc<Self>, Invalid> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(Invalid::new("rules.js is larger than 1 MiB; minify it, as with `esbuild --minify`"));
        }
        Ok(Arc::new(Self { hash: RulesHash::of(bytes), text: text::decode(bytes).into_owned() }))
    }

    /// `rules.js:3` for the first line on which `word` stands as a whole word outside a comment, else `rules.js`.
    pub(super) fn place_of(&self, word: &str) -> String {
        let has_word = |line: &str| {
            !line.trim_start().starts_with(['/', '*'])
                && line.split(|mark: char| !mark.is_alphanumeric() && mark != '_').any(|other| other == word)
        };
        let index = self.text.lines().position(has_word).filter(|_| !word.is_empty());
        index.map_or_else(|| "rules.js".into(), |index| format!("rules.js:{}", index + 1))
    }
}
