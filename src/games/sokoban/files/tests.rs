//! Level files as people write them.

use super::*;

const A: &str = "#####\n#@$.#\n#####";
const B: &str = "######\n#.$ @#\n######";

/// Reads `text` with `{A}` and `{B}` filled in.
fn file(text: &str) -> LevelFile<Map> {
    read(text.replace("{A}", A).replace("{B}", B).as_bytes()).unwrap()
}

fn board(level: &crate::levels::FileLevel<Map>) -> String {
    level.map.as_ref().map_or_else(ToString::to_string, |map| map.rows().collect::<Vec<_>>().join("\n"))
}

fn boards(text: &str) -> Vec<String> {
    file(text).levels.iter().map(board).collect()
}

fn refusal(text: &str) -> String {
    read(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn each_board_gets_its_own_title() {
    for (text, titles) in [
        ("; Pack\n\n; 1\n\n{A}\n\n; 2\n\n{B}", ["1", "2"]),
        ("one\n{A}\ntwo\n{B}\n\u{1a}", ["one", "two"]),
        ("; Pack\n\n{A}\n; 1\n\n{B}\n; 2", ["1", "2"]),
        ("{A}\n1\n{B}\n2", ["1", "2"]),
        ("{A}\n\n; 1\n\n{B}\n\n; 2", ["1", "2"]),
        ("{A}\n\n{B}\n; 2", ["", "2"]),
        ("; 1\n{A}\n; a remark\n\n{B}", ["1", ""]),
        (";a.xsb\n{A}\nTitle: one\n\n;b.xsb\n{B}\nAuthor: me", ["one", "b.xsb"]),
        ("Title: Pack\n\n{A}\nTitle: one\n\n{B}", ["one", ""]),
        ("Title: one\nAuthor: me\n\n{A}\n\nTitle: two\n{B}", ["one", "two"]),
        ("one\nAuthor: me\n{A}\n\ntwo\nAuthor: you\n{B}", ["one", "two"]),
        ("# 12\n{A}\n#3b\n{B}", ["# 12", "#3b"]),
        ("### 1 ###\n{A}\n### Level 2 ###\n{B}", ["### 1 ###", "### Level 2 ###"]),
        ("# one\n#\n{A}\n\nsee #4, #5\n{B}", ["# one", "see #4, #5"]),
        ("[1]\n-----\n{A}\n-----\n\n########\n\nPart 2: Out\n=====\n{B}", ["[1]", "Part 2: Out"]),
        ("{A}\n-----\n{B}", ["", ""]),
        ("{A}\n{B}", ["", ""]),
        ("5#|#pb.#|5#\n6#|#.$-@#|6#|", ["", ""]),
        ("one\n\n{A}\nRating: 3\n\ntwo\n\n{B}\nRating: 4", ["one", "two"]),
        ("one\n{A}\nComment:\n{B}\n\nprose\nComment-End:\n\n{B}", ["one", ""]),
        ("one\n{A}\nComment: short\n\ntwo\n{B}\nComment:\n#\nComment-End:", ["one", "two"]),
        ("one\n\n{A}\nSolution\nR\n\n{B}\nSolution 2/1\n2(l)", ["one", ""]),
        ("Dull\n\n{A}\n\nMy try\n3r2(uL)\nd\n\n3D\n\n{B}", ["Dull", "3D"]),
        (":: sok\n\none\n\n{A}\na note\n\ntwo\n\n{B}\na note", ["one", "two"]),
        (":: sok\n\none\n\n{A}\n\na note\nof two lines\n\n{B}", ["one", ""]),
        ("; Porch\n; par: 1\n{A}\n\n; Hall\n; par: 2\n{B}", ["Porch", "Hall"]),
        ("; Porch\n; a warm-up\n\n{A}\n\n; Hall\n\n{B}", ["Porch", "Hall"]),
        ("; Pack\n; Porch\n{A}\n\n; Hall\n{B}", ["Porch", "Hall"]),
        ("Porch\nEasy\n{A}\nHall\nHard\n{B}", ["Porch", "Hall"]),
        ("; Pack\n; By Ann\n; 1\n; Easy\n{A}\n\n; 2\n{B}", ["1", "2"]),
        ("Level 1\n\nPush it right.\n\n{A}\n\nLevel 2\n\nPush it left.\n\n{B}", ["Level 1", "Level 2"]),
        ("Pack\n\nPorch\n\nPush it right.\n{A}\n\nHall\n\nPush it left.\n{B}", ["Porch", "Hall"]),
        ("Level 1\n'Porch'\n{A}\n\nLevel 2\n{B}", ["'Porch'", "Level 2"]),
        ("Level: 1\nPar: 1\n{A}\n\nLevel: 2\nPar: 2\n{B}", ["Level: 1", "Level: 2"]),
        ("; generated\n; Porch\n{A}\n\n; generated\n; Hall\n{B}", ["Porch", "Hall"]),
        ("; 1\n\n{A}\n; 2\n\n{B}", ["1", "2"]),
        ("Porch\n\n{A}\nHall\n\n{B}", ["Porch", "Hall"]),
        ("Porch\n\n{A}\nEasy\n\nHall\n\n{B}\nHard", ["Porch", "Hall"]),
        ("; Pack\n\n{A}\n\n; 1\n\n{B}\n\n; 2", ["1", "2"]),
        ("{A}\n\nEasy\nTitle: one\n\n{B}\n\nHard\nTitle: two", ["one", "two"]),
        (";title: one\n;par: 1\n{A}\n\n;title: two\n;par: 2\n{B}", ["one", "two"]),
        ("Title: Pack\n\nTitle: one\n\nEasy\n\n{A}\n\nTitle: two\n\nHard\n\n{B}", ["one", "two"]),
        (":: sok\n\nTime: The End\n\n{A}\n\nSize: Matters\n\n{B}", ["Time: The End", "Size: Matters"]),
        (":: sok\n\nDate: 2020\n\n{A}\n\nNote: Easy\n\n{B}\n\nNote: Hard", ["", ""]),
        (":: sok\n\none\n{A}\nSolution\nR\n\nTime: Out\n\n{B}\nSolution\nL\nTime: 00:01", ["one", "Time: Out"]),
        (":: sok\n\nPorch\nA remark\n\n{A}\n\nHall\nAnother\n\n{B}", ["Porch", "Hall"]),
        ("; Porch\n\n; Author: Ann\n\n{A}\n\n; Hall\n\n; Author: Bo\n\n{B}", ["Porch", "Hall"]),
        ("```\n{A}\n```\n\n```text\n{B}\n```", ["", ""]),
    ] {
        let read: Vec<_> = file(text).levels.into_iter().map(|level| level.title.unwrap_or_default()).collect();
        assert_eq!(read, titles, "{text}");
        assert_eq!(boards(text), [A, B], "{text}");
    }
}

#[test]
fn a_single_level_keeps_its_title() {
    for text in ["; Porch\n; par: 1\n{A}", ";title: Porch\n;par: 1\n{A}", "Porch\n\n{A}\nEasy", "{A}\n\n; Porch"] {
        assert_eq!(file(text).levels[0].title.as_deref(), Some("Porch"), "{text}");
    }
}

const TITLES: [&str; 4] = ["Porch", "Hall", "Attic", "Cellar"];

/// A file of four levels in one layout, where `{T}` is a level's title and `{N}` its author.
fn four_levels(header: &str, layout: &str) -> Vec<String> {
    let level = |title: &&str| layout.replace("{T}", title).replace("{N}", &format!("Ann {title}")).replace("{A}", A);
    let levels: String = TITLES.iter().map(level).collect();
    format!("{header}{levels}").lines().map(Into::into).collect()
}

#[test]
fn fields_stay_with_their_board_in_every_layout() {
    for layout in [
        "{A}\nTitle: {T}\nAuthor: {N}\n\n",
        "{A}\n\nAuthor: {N}\nTitle: {T}\n\n",
        "{A}\nTitle: {T}\nAuthor: {N}\n",
        "{T}\n\n{A}\n\nAuthor: {N}\n\n",
        "{T}\nAuthor: {N}\nA remark\n{A}\n\n",
        "Title: {T}\nAuthor: {N}\nA remark\n{A}\n",
        "Title: {T}\nAuthor: {N}\nA remark\n\n{A}\n\n",
        "Title: {T}\n\nAuthor: {N}\n\nA remark\n\n{A}\n\n",
        "Title: {T}\nAuthor: {N}\nComment:\nA remark\nComment-End:\n{A}\n\n",
        "Level\n;Author: {N}\n;Title: {T}\n'Quoted'\n{A}\n\n",
    ] {
        for (header, pack) in [("", [None, None]), ("Title: Pack\nAuthor: Bo\n\n", [Some("Pack"), Some("Bo")])] {
            let text = four_levels(header, layout).join("\n");
            let LevelFile { name, author, levels } = file(&text);
            let read: Vec<_> = levels.into_iter().map(|level| (level.title, level.author)).collect();
            assert_eq!(read, TITLES.map(|title| (Some(title.into()), Some(format!("Ann {title}")))), "{text}");
            assert_eq!([name.as_deref(), author.as_deref()], pack, "{text}");
        }
    }
}

#[test]
fn one_stray_line_spoils_no_other_title() {
    for layout in [
        "; {T}\n\n{A}\n\n",
        "; {T}\n{A}\n\n",
        "{T}\n{A}\n",
        "{A}\n; {T}\n\n",
        "{A}\nTitle: {T}\n\n",
        "Title: {T}\n{A}\n\n",
        "Title: {T}\n\n{A}\n\n",
    ] {
        for (header, stray) in [("", "; Stray"), ("; Pack\n\n", "Stray"), ("; Pack\n\n", "Author: Bo")] {
            let lines = four_levels(header, layout);
            let is_in_board = |at: usize| at > 0 && lines[at - 1..].iter().take(2).all(|line| line.contains('#'));
            for at in (0..=lines.len()).filter(|&at| at == lines.len() || !is_in_board(at)) {
                let text = [&lines[..at], &[stray.into()], &lines[at..]].concat().join("\n");
                let levels = file(&text).levels;
                let kept = levels.iter().zip(TITLES).filter(|(level, title)| level.title.as_deref() == Some(title));
                assert!(kept.count() >= 3, "{text}");
            }
        }
    }
}

#[test]
fn a_broken_board_keeps_its_number_line_and_title() {
    for (broken, cause) in [
        ("#####\n# $.#\n#####", "no player"),
        ("####\n#  #\n####", "no player"),
        ("#####\n#@$.\n#####", "walls are open"),
        ("#@$.#", "walls are open"),
        ("######\n#@$x.#\n######", "'x'"),
        ("#####\n#@$.# start here\n#####", "'s'"),
        ("#####\n#@$.#\n#oops#\n#####", "'o'"),
        ("5#|2(#@$.#|5#", "brackets"),
        ("256#|#@$.#|5#", "255 squares wide"),
        ("1 #####\n2 #@$.#\n3 #####", "line 7 on have numbers in the margin"),
        (" 9: #####\n10: #@$.#\n11: #####", "line 7 on have numbers in the margin"),
        ("##### 0\n#@$.# 1\n##### 2", "line 7 on have numbers in the margin"),
    ] {
        let levels = file(&format!("; 1\n{A}\n\n; 2\n{broken}\n\n; 3\n{B}")).levels;
        assert_eq!((levels.len(), levels[1].line, levels[1].title.as_deref()), (3, 7, Some("2")), "{broken}");
        assert!(board(&levels[1]).contains(cause), "{broken}: {}", board(&levels[1]));
        assert_eq!(board(&levels[2]), B);
    }
}

#[test]
fn odd_rows_stay_in_their_board() {
    assert_eq!(boards("* *\n *####\n##@$.#\n ####\n-\n  ##"), ["* *\n *####\n##@$.#\n ####\n\n  ##"]);
    assert_eq!(boards("\t######\n        #.$\u{a0}@#\n\t######"), [B]);
    assert_eq!(boards(" 4#|#@$. #|6#\n\n  -4#|#@$.-#|6#"), [" ####\n#@$. #\n######"; 2]);
    assert_eq!(boards("6#\n#.b p#\n2(3#)"), [B]);
}

#[test]
fn the_header_names_the_collection() {
    for text in [
        "; Pack\n\n; Copyright: Ann\n;\n; 1\n{A}\nAuthor: Bo",
        "Collection: Pack\nAuthor: Ann\n\n1\n\n{A}\n\nAuthor: Bo\n\nSolution\nR\nAuthor: Cy",
        "<!DOCTYPE SokobanLevels SYSTEM 'absent.dtd'><SokobanLevels><Title>P&#97;ck</Title>\
         <LevelCollection Copyright='Ann'><Level Id='1' Copyright='Bo'><L>{A}</L></Level></LevelCollection></SokobanLevels>",
    ] {
        let LevelFile { name, author, levels } = file(text);
        let read = [name, author, levels[0].title.clone(), levels[0].author.clone()];
        assert_eq!(read.map(Option::unwrap_or_default), ["Pack", "Ann", "1", "Bo"], "{text}");
    }
}

#[test]
fn xml_is_read_in_a_legacy_encoding() {
    let text = format!(
        "<?xml version='1.0' encoding='windows-1251'?>\n<a>\n<Level/>\n<Level Id='Склад &amp; 2'><L><![CDATA[{A}]]></L></Level></a>"
    );
    let levels = read(&encoding_rs::WINDOWS_1251.encode(&text).0).unwrap().levels;
    assert_eq!((levels[0].line, board(&levels[0])), (3, "the board is empty".into()));
    assert_eq!((levels[1].line, levels[1].title.as_deref(), board(&levels[1])), (4, Some("Склад & 2"), A.into()));
}

#[test]
fn files_past_a_limit_or_past_reading_are_refused() {
    assert_eq!(file(&"{A}\n\n".repeat(MAX_LEVELS)).levels.len(), MAX_LEVELS);
    for (text, cause) in [
        (format!("{A}\n\n").repeat(MAX_LEVELS + 1), "at most 20000 levels"),
        (format!("<SokobanLevels>{}", "<Level/>".repeat(MAX_LEVELS + 1)), "at most 20000 levels"),
        ("99999(99999(99999#|))".into(), "16 MiB"),
        ("9000(1000#)|#\n\n".repeat(2), "16 MiB"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>".into(), "entities"),
        ("<SokobanLevels>\n<Level><L>###".into(), "line 2"),
        ("{\"levels\": [".into(), "not JSON"),
        ("\n// mine\n{\n\"levels\": []}".into(), "line 2 is not JSON"),
        ("```xml\n<SokobanLevels/>\n```".into(), "line 1 is not XML"),
        ("a\n".repeat(xsb::MAX_LINES + 1), "at most 1000000 lines"),
        ("only # prose".into(), "no Sokoban board"),
    ] {
        assert!(refusal(&text).contains(cause), "{cause}: {}", refusal(&text));
    }
}

#[test]
fn faulty_run_lengths_are_not_expanded() {
    assert!(boards(&"8000000#|0#\n\n".repeat(2000)).iter().all(|cause| cause.contains("run length is 0")));
}

#[test]
fn a_pack_too_large_for_plain_rows_is_written_with_run_lengths() {
    let level = file("255#|#@$.250-#|252(#253-#|)255#").levels.remove(0);
    let pack = LevelFile { name: None, author: None, levels: vec![level; 130] };
    assert_eq!(write(&pack).matches("\n255#|#@$.250-#|252(#253-#|)255#|\n").count(), 130);
}
