//! Checking and normalising maps.

use proptest::prelude::*;

use super::*;
use crate::engine::levels::{FileLevel, LevelFile};
use crate::seeded;

#[test]
fn bad_maps_name_the_field() {
    for (changes, cause) in [
        (json!({"width": 101}), "width must be from 1 to 100, not 101"),
        (json!({"height": 0}), "height must be from 1"),
        (json!({"height": "5"}), "height: invalid type"),
        (json!({"exit": [5, 2]}), "exit is [5, 2], but the board runs from [0, 0] to [4, 4]"),
        (json!({"player": [0, -1]}), "player is [0, -1]"),
        (json!({"player": [0, 1, 2]}), "player must be a square"),
        (json!({"exit": [0, 2]}), "exit is on [0, 2], as is player"),
        (json!({"goblins": [[1, 1], [1, 1]]}), "goblins[1] is on [1, 1], as is goblins[0]"),
        (json!({"treasures": [[1, 1]], "pits": [[1, 1]]}), "pits[0] is on [1, 1], as is treasures[0]"),
        (json!({"treasures": [[256, 0]]}), "treasures[0] is [256, 0]"),
        (json!({"walls": [{"at": [5, 0], "side": "left"}]}), "walls[0].at is [5, 0]"),
        (json!({"walls": [{"at": [1, 0], "side": "north"}]}), "walls[0].side: unknown variant `north`"),
        (json!({"walls": [{"at": [1, 0], "side": "up", "thick": 2}]}), "unknown field `thick`"),
        (json!({"turn_limit": 0}), "turn_limit must be from 1"),
        (json!({"exit_opens": "never"}), "exit_opens: unknown variant `never`"),
        (json!({"trolls": []}), "unknown field `trolls`"),
    ] {
        let refusal = Dunslip::read_map(&room(changes)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let refusal = |map| Dunslip::read_map(&map).unwrap_err().to_string();
    assert_eq!(refusal(json!({"width": 2, "height": 1, "player": [0, 0]})), "missing field `exit`");
    assert!(refusal(json!([2, 1, [0, 0], [1, 0]])).starts_with("expected an object"));
}

#[test]
fn defaults_are_filled_in_and_walls_on_the_edge_dropped() {
    let map = room(json!({"walls": [{"at": [0, 0], "side": "up"}, {"at": [4, 1], "side": "right"}], "pits": null}));
    let defaults =
        json!({"walls": [], "treasures": [], "goblins": [], "pits": [], "turn_limit": null, "exit_opens": "always"});
    assert_eq!(json!(Dunslip::read_map(&map).unwrap()), room(defaults));
}

prop_compose! {
    fn written_maps()(width in 3..8_u8, height in 4..8_u8)(
        (width, height) in Just((width, height)),
        squares in Just((0..width).flat_map(|x| (0..height).map(move |y| [x, y])).collect::<Vec<_>>()).prop_shuffle(),
        [treasures, goblins, pits] in [0..4_usize, 0..4_usize, 0..4_usize],
        walls in prop::collection::vec((0..width, 0..height, prop::sample::select(&Direction::ALL[..])), 0..10),
        turn_limit in prop::option::of(1..50),
        exit_opens in prop::sample::select(&["always", "treasures", "goblins", "all"][..]),
    ) -> Value {
        let walls: Vec<_> = walls.into_iter().map(|(x, y, side)| json!({"at": [x, y], "side": side})).collect();
        json!({
            "width": width, "height": height, "player": squares[0], "exit": squares[1], "walls": walls,
            "treasures": squares[2..][..treasures], "goblins": squares[5..][..goblins], "pits": squares[8..][..pits],
            "turn_limit": turn_limit, "exit_opens": exit_opens,
        })
    }
}

/// The same puzzle with its lists reversed, its words in capitals, and each wall twice from its other side.
fn respelt(written: &Value, width: u8, height: u8) -> Value {
    let reversed = |list: &str| written[list].as_array().unwrap().iter().rev().collect::<Vec<_>>();
    let from_behind = |wall: &Value| {
        let (at, side): (Square, Direction) = serde_json::from_value(json!([wall["at"], wall["side"]])).unwrap();
        Some(json!({"at": side.step(at, width, height)?, "side": side.opposite().name().to_uppercase()}))
    };
    let walls: Vec<_> = reversed("walls").repeat(2).into_iter().filter_map(from_behind).collect();
    let changes = json!({
        "walls": walls, "treasures": reversed("treasures"), "goblins": reversed("goblins"), "pits": reversed("pits"),
        "exit_opens": written["exit_opens"].as_str().unwrap().to_uppercase(),
    });
    with(written.clone(), changes)
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn respelt_maps_normalise_alike(written in written_maps()) {
        let map = Dunslip::read_map(&written).unwrap();
        prop_assert_eq!(&Dunslip::read_map(&respelt(&written, map.width, map.height)).unwrap(), &map);
        prop_assert_eq!(Dunslip::read_map(&json!(map)).unwrap(), map);
    }

    #[test]
    fn export_then_import_changes_nothing(
        (name, author) in any::<(Option<String>, Option<String>)>(),
        levels in prop::collection::vec((any::<Option<String>>(), any::<Option<String>>(), written_maps()), 1..4),
    ) {
        // The export has one line before its levels, and then one for each.
        let levels = levels.into_iter().zip(2..).map(|((title, author, map), line)| {
            FileLevel { line, title, author, map: Dunslip::read_map(&map) }
        });
        let file = LevelFile { name, author, levels: levels.collect() };
        for text in [Dunslip::write_file(&file), writing::write_short(&file)] {
            prop_assert_eq!(&Dunslip::read_file(text.as_bytes()).unwrap(), &file);
        }
    }
}
