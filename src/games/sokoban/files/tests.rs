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
    ] {
        let read: Vec<_> = file(text).levels.into_iter().map(|level| level.title.unwrap_or_default()).collect();
        assert_eq!(read, titles, "{text}");
        assert_eq!(boards(text), [A, B], "{text}");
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
        ("101#|#@$.#|5#", "100 squares wide"),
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
        ("99999(99999(99999#|))".into(), "8 MiB"),
        ("5000(1000#)|#\n\n".repeat(2), "8 MiB"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>".into(), "entities"),
        ("<SokobanLevels>\n<Level><L>###".into(), "line 2"),
        ("{\"levels\": [".into(), "not JSON"),
        ("only # prose".into(), "no Sokoban board"),
    ] {
        assert!(refusal(&text).contains(cause), "{cause}: {}", refusal(&text));
    }
}

#[test]
fn faulty_run_lengths_are_not_expanded() {
    assert!(boards(&"8000000#|0#\n\n".repeat(2000)).iter().all(|cause| cause.contains("run length is 0")));
}
