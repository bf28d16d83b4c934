//! The source map at the end of a bundled `rules.js`, which leads back to its author's own files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::engine::text::is_unprintable;
use crate::scripts::protocol::Frame;

const MARK: &str = "//# sourceMappingURL=";

/// A script's source map. The default is an empty one, which leaves every place in `rules.js`.
#[derive(Default)]
pub(crate) struct SourceMap<'a> {
    script: &'a str,
    map: oxc_sourcemap::SourceMap<'static>,
}

impl<'a> SourceMap<'a> {
    pub(super) fn of(script: &'a str) -> Result<Self, String> {
        let last_line = script.trim_end().lines().next_back().unwrap_or_default();
        let Some((_, address)) = last_line.rsplit_once(MARK) else { return Ok(Self::default()) };
        let inline = address.strip_prefix("data:").and_then(|address| address.split_once(";base64,"));
        let (_, encoded) = inline.ok_or("it is not inline; bundle with `--sourcemap=inline`")?;
        let json = STANDARD.decode(encoded).map_err(|error| format!("it is not base64: {error}"))?;
        let json = String::from_utf8_lossy(&json);
        let map =
            oxc_sourcemap::SourceMap::from_json_string(&json).map_err(|error| format!("it is broken: {error}"))?;
        Ok(Self { script, map: map.into_owned() })
    }

    /// Where a frame's code was written, as `src/dice.ts:12`.
    pub(in crate::scripts) fn place_of(&self, frame: &Frame) -> String {
        let original = || {
            let (table, line) = (self.map.generate_lookup_table(), frame.line.checked_sub(1)?);
            // QuickJS counts a column in bytes, and a source map in units of UTF-16.
            let text = self.script.lines().nth(line as usize)?;
            let before = &text[..text.floor_char_boundary(frame.column.saturating_sub(1) as usize)];
            let token = self.map.lookup_source_view_token_approx(&table, line, before.encode_utf16().count() as u32)?;
            let file = token.get_source()?.replace(is_unprintable, "\u{fffd}");
            Some(format!("{file}:{}", u64::from(token.get_src_line()) + 1))
        };
        original().unwrap_or_else(|| format!("rules.js:{}", frame.line))
    }

    /// A line for each call that was under way, the innermost first, each after a line break.
    pub(in crate::scripts) fn trace(&self, stack: &[Frame]) -> String {
        let line = |frame: &Frame| {
            format!("\n    at {} ({})", frame.function.replace(is_unprintable, "\u{fffd}"), self.place_of(frame))
        };
        stack.iter().filter(|frame| !frame.function.is_empty()).map(line).collect()
    }
}
