//! Reads SLC, the XML format.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Allowance, ReadError, too_many_levels, unless_blank};
use crate::Invalid;
use crate::games::sokoban::map::Map;
use crate::levels::{FileError, FileLevel, LevelFile, MAX_LEVELS};

pub(super) fn read(text: &str, allowance: &Allowance) -> Result<LevelFile<Map>, Invalid> {
    let mut source = Source::new(text);
    let mut file = LevelFile { name: None, author: None, levels: Vec::new() };
    loop {
        match source.next()? {
            Event::Start(tag) if is_named(&tag, "Level") => {
                if file.levels.len() == MAX_LEVELS {
                    return Err(too_many_levels());
                }
                file.levels.push(read_level(&mut source, &tag, allowance)?);
            }
            Event::Start(tag) if is_named(&tag, "Title") && file.name.is_none() => {
                file.name = unless_blank(&source.content()?)
            }
            Event::Start(tag) if is_named(&tag, "LevelCollection") => {
                file.name = file.name.or_else(|| attribute(&tag, "Name"));
                file.author = file.author.or_else(|| attribute(&tag, "Copyright"));
            }
            Event::DocType(declaration) if declaration.contains("<!ENTITY") => {
                return Err(ReadError::XmlEntities.into());
            }
            Event::Eof if file.levels.is_empty() => {
                return Err(FileError::NoLevels { cause: "the XML holds no Level element".into() }.into());
            }
            Event::Eof => return Ok(file),
            _ => {}
        }
    }
}

fn read_level(source: &mut Source, tag: &BytesStart, allowance: &Allowance) -> Result<FileLevel<Map>, Invalid> {
    let (line, depth) = (source.line, source.depth);
    let mut rows = String::new();
    while source.depth >= depth {
        match source.next()? {
            Event::Start(inner) if is_named(&inner, "L") => {
                // Formatters may put a row on a line of its own between its tags.
                let content = source.content()?;
                if content.trim().is_empty() {
                    rows.push('\n');
                }
                rows.extend(content.lines().filter(|row| !row.trim().is_empty()).flat_map(|row| [row, "\n"]));
            }
            Event::Start(inner) if is_named(&inner, "Level") => {
                return Err(source.malformed("a Level is inside another"));
            }
            _ => {}
        }
    }
    Ok(FileLevel {
        line,
        title: attribute(tag, "Id"),
        author: attribute(tag, "Copyright"),
        map: allowance.spend_on(|| Map::from_rows(rows.lines())),
    })
}

fn is_named(tag: &BytesStart, name: &str) -> bool {
    tag.local_name().as_ref().eq_ignore_ascii_case(name)
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    // The check for repeated attributes takes more than linear time.
    let found = tag
        .attributes()
        .with_checks(false)
        .map_while(Result::ok)
        .find(|found| found.key.as_ref().eq_ignore_ascii_case(name))?;
    unless_blank(&unescaped(&found.value))
}

/// Replaces XML's escapes. An unknown entity or a stray `&` stays as written, and so spoils one level at most.
fn unescaped(text: &str) -> String {
    unescape(text).map_or_else(|_| text.into(), Into::into)
}

/// The XML events of a file, with the line and depth of the latest.
struct Source<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    counted_bytes: usize,
    line: usize,
    depth: usize,
}

impl<'a> Source<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Self { text, reader, counted_bytes: 0, line: 1, depth: 0 }
    }

    fn next(&mut self) -> Result<Event<'a>, Invalid> {
        let position = self.reader.buffer_position() as usize;
        let passed = self.text.as_bytes().get(self.counted_bytes..position).unwrap_or_default();
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.counted_bytes = position;
        let event = self.reader.read_event().map_err(|error| self.malformed(&error.to_string()))?;
        match event {
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            Event::Eof if self.depth > 0 => return Err(self.malformed("it ends inside an element")),
            _ => {}
        }
        Ok(event)
    }

    /// The text of the element that has just begun.
    fn content(&mut self) -> Result<String, Invalid> {
        let (depth, mut content) = (self.depth, String::new());
        while self.depth >= depth {
            match self.next()? {
                Event::Text(text) => content += &text,
                Event::CData(text) => content += &text,
                Event::GeneralRef(name) => content += &unescaped(&format!("&{};", &*name)),
                _ => {}
            }
        }
        Ok(content)
    }

    fn malformed(&self, cause: &str) -> Invalid {
        ReadError::BadXml { line: self.line, cause: format!("{cause:.200}") }.into()
    }
}
