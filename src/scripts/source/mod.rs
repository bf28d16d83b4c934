//! A `rules.js`, as text.

mod map;

use std::sync::Arc;

use crate::engine::{Invalid, RulesHash, text};
pub(super) use map::SourceMap;

pub(crate) struct Source {
    /// The SHA-256 of the file's bytes, which anyone can compute.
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

    /// The script's source map, which is empty if it has none. An error says why a map cannot be used.
    pub(crate) fn map(&self) -> Result<SourceMap<'_>, String> {
        SourceMap::of(&self.text)
    }

    /// The first line that starts with a field of this name, as `name:` or `name(`.
    pub(super) fn line_of_field(&self, name: &str) -> Option<usize> {
        let defines = |line: &str| {
            let line = line.trim_start().trim_start_matches("async ");
            line.strip_prefix(name).is_some_and(|rest| rest.starts_with([':', '(']))
        };
        Some(1 + self.text.lines().position(defines)?)
    }

    /// Where `word` is in the script, as `rules.js:3`: the line of that field, or else its first use outside a comment.
    pub(super) fn place_of(&self, word: &str) -> String {
        let has_word = |line: &str| {
            !line.trim_start().starts_with(['/', '*'])
                && line
                    .split(|character: char| !character.is_alphanumeric() && character != '_')
                    .any(|other| other == word)
        };
        let line = self.line_of_field(word).or_else(|| Some(1 + self.text.lines().position(has_word)?));
        line.filter(|_| !word.is_empty()).map_or_else(|| "rules.js".into(), |line| format!("rules.js:{line}"))
    }
}
