//! Keeps `docs/rust-games.md` true to the game that it walks through.

/// Blocks that are not taken from the example are marked `rust,no_run`.
#[test]
fn the_guide_quotes_the_example() {
    // The page shows methods without the indentation of their `impl`.
    let unindented = |code: &str| code.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
    let example = unindented(include_str!("tic_tac_toe.rs"));
    let blocks: Vec<_> = include_str!("../../../docs/rust-games.md").split("```rust\n").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let code = block.split("```").next().unwrap();
        assert!(example.contains(&unindented(code)), "tic_tac_toe.rs does not hold:\n{code}");
    }
}
