//! Level files in random layouts, which must read back as they were written.

use proptest::prelude::*;
use proptest::{collection, option, sample};

use super::*;
use crate::levels::FileLevel;
use crate::seeded;

type Contents = (Option<String>, Option<String>, Vec<(Option<String>, Option<String>, Result<Map, Invalid>)>);

fn contents(file: LevelFile<Map>) -> Contents {
    (file.name, file.author, file.levels.into_iter().map(|level| (level.title, level.author, level.map)).collect())
}

/// A room, with rows above and below it that are outside its walls.
fn maps() -> impl Strategy<Value = Map> {
    let outside = || collection::vec(sample::select(&["", " *", "####", "# *#", "$.", "#$.#"][..]), 0..3);
    (outside(), collection::vec("[ #*]{4}", 0..3), outside()).prop_map(|(above, inside, below)| {
        let inside: String = inside.iter().map(|row| format!("#{row}#\n")).collect();
        let text = format!("{}\n ####\n#@$. #\n{inside}######\n{}", above.join("\n"), below.join("\n"));
        Map::from_rows(text.lines()).unwrap()
    })
}

fn awkward_text() -> impl Strategy<Value = String> {
    let traps = &["#####", "#@$.#", "; x", ":: x", "Title: x", "Comment:", "Comment-End:", "rrUU", "Solution", "9#|"];
    prop_oneof![sample::select(&traps[..]).prop_map(String::from), "[!-~]([ -~é倉]{0,12}[!-~])?"]
}

fn files<S: Strategy<Value = String>>(text: fn() -> S) -> impl Strategy<Value = LevelFile<Map>> {
    let level = (option::of(text()), option::of(text()), maps());
    let level = level.prop_map(|(title, author, map)| FileLevel { line: 0, title, author, map: Ok(map) });
    (option::of(text()), option::of(text()), collection::vec(level, 1..5))
        .prop_map(|(name, author, levels)| LevelFile { name, author, levels })
}

fn as_slc(file: &LevelFile<Map>) -> String {
    let [name, author] = [&file.name, &file.author].map(|text| text.clone().unwrap_or_default());
    let mut text = format!(
        "<?xml version='1.0' encoding='ISO-8859-1'?>\n<SokobanLevels>\n<Title>{name}</Title>\n<LevelCollection Copyright='{author}'>\n"
    );
    for level in &file.levels {
        let [title, author] = [&level.title, &level.author].map(|text| text.clone().unwrap_or_default());
        let rows: String = level.map.as_ref().unwrap().rows().map(|row| format!("<L>{row}</L>\n")).collect();
        text += &format!("<Level Id='{title}' Copyright='{author}'>\n{rows}</Level>\n");
    }
    text + "</LevelCollection>\n</SokobanLevels>\n"
}

fn savings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n").into(),
        format!("\n{text}").replace('\n', "\n   ").into(),
        format!("\n{text}").replace('\n', "\n\t").into(),
        format!("{text}\u{1a}").into(),
        encoding_rs::WINDOWS_1252.encode(text).0.into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn export_then_import_changes_nothing(file in files(awkward_text)) {
        prop_assert_eq!(contents(read(write(&file).as_bytes()).unwrap()), contents(file));
    }

    #[test]
    fn run_lengths_change_no_map(map in maps()) {
        prop_assert_eq!(read(writing::packed_board(&map).as_bytes()).unwrap().levels.remove(0).map, Ok(map));
    }

    #[test]
    fn a_file_saved_another_way_reads_alike(file in files(|| "(Café|Entrée|Die Tür|Hall)( [1-9])?")) {
        let sok = write(&file);
        let xsb = sok.split_once('\n').unwrap().1.to_owned();
        for text in [sok, xsb, as_slc(&file), file.to_json()] {
            for bytes in savings(&text) {
                prop_assert_eq!(contents(read(&bytes).unwrap()), contents(file.clone()), "{}", text);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(4096))]

    #[test]
    fn no_bytes_cause_a_panic(bytes in collection::vec(any::<u8>(), 0..200)) {
        let _ = read(&bytes);
    }

    #[test]
    fn no_jumble_of_formats_causes_a_panic(
        text in "(<!-- -->|\\[\")?(\n|\n|\n\n|####\n|#@\\$\\.#\n|---\n|[-#*|()29 ;:é&\t]|rrUU\n|Solution\n|Title:|Comment:|Comment-End:|</?L>|</?Level>){0,40}"
    ) {
        let _ = read(text.as_bytes());
    }
}
