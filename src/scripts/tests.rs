//! Scripts on a real pool, without a server.

use std::sync::Arc;

use super::*;
use crate::engine::{AnyKind, AnyState, Chance, Context, Help, NotPlayed, Timestamp, Unranked};

/// A copy of this test binary is started with this name as its argument, and so becomes a worker.
#[test]
fn turnkeep_script_worker() {
    init_script_workers();
    assert_eq!(protocol::WORKER_ARGUMENT, "turnkeep_script_worker");
}

/// A game with `fields` on line 2, which override the defaults, and `play` on line 3.
fn game(fields: &str, play: &str) -> String {
    format!(
        "export default {{ id: 'trial', name: 'Trial', start: () => ({{ n: 0 }}), result: () => null,\n{fields}\n\
         play(state, move, ctx) {{ {play} }} }};"
    )
}

async fn loaded(source: impl AsRef<[u8]>) -> Result<(Pool, Arc<Source>, ScriptKind), String> {
    init_script_workers();
    let (pool, source) = (Pool::new(Mode::Serve), Source::new(source.as_ref()).unwrap());
    let kind = load(&pool, &source, Edition::NEWEST).await.map_err(|error| error.to_string())?;
    Ok((pool, source, kind))
}

pub(super) fn first_move(seed: [u8; 32]) -> Context {
    Context {
        seat: 0,
        chance: Chance::new(seed, 1),
        at: Timestamp(0),
        dealt_at: Timestamp(0),
        retired: Default::default(),
    }
}

/// The state after the move `go`, played with step 1 of the seed of sevens.
async fn played(source: impl AsRef<[u8]>) -> Result<Box<dyn AnyState>, NotPlayed> {
    let (pool, source, kind) = loaded(source).await.unwrap();
    let play = move |access| {
        let mut state = kind.set_up("{}").unwrap().start(&mut Chance::new([7; 32], 0), Timestamp(0), access)?;
        state.play("go", first_move([7; 32]), access).map(|()| state)
    };
    pool.run(Job::new("trial", source, Purpose::Play), play).await.unwrap().0
}

async fn state_after(source: impl AsRef<[u8]>) -> String {
    played(source).await.unwrap().view(None).to_string()
}

#[tokio::test]
async fn a_script_that_cannot_be_served_is_refused_with_its_field_and_line() {
    for (fields, flaw) in [
        ("legalmoves: () => [],", "rules.js:2: legalmoves: unknown field"),
        ("score: 5,", "rules.js:2: score: must be a function"),
        ("id: 'Trial',", "id: \"Trial\" is not 1 to 32 lower-case"),
        ("id: 'contest-1',", "is taken"),
        ("name: ' ',", "name: must be one line"),
        ("players: [3, 2], turn: () => 0,", "rules.js:2: players: must be from 1 to 16"),
        ("players: 2,", "add `turn(state)`"),
        ("secrets: true,", "add `view(state, seat)`"),
        ("openSeed: true, secrets: true, view: () => 0,", "openSeed: is only for one player"),
        ("onTimeout: 'move',", "needs `bot` or `legalMoves`"),
        ("options: { size: { default: 0.5 } },", "rules.js:2: options.size: its default must be a whole number"),
        ("options: { size: { default: 1, min: 2, max: 4 } },", "its default must be a whole number from 2 to 4"),
        ("options: { mode: { default: 'a', oneOf: ['a', 'B.c'] } },", "\"B.c\" in `oneOf` names a leaderboard"),
        ("options: { mode: { default: 'a', oneOf: ['a', 1] } },", "each of `oneOf` must be a string"),
        ("options: { players: { default: 2 } }, players: 2, turn: () => 0,", "the server adds it"),
        ("leaderboard: { order: ['-score'] },", "\"score\" needs the function `score`"),
        ("leaderboard: { order: ['laps'] },", "\"laps\" needs the function `leaderboard.metrics`"),
        ("leaderboard: { order: ['moves', '-moves'] },", "stands twice"),
        ("leaderboard: { order: ['moves'], season: 'Spring' },", "season: must be 1 to 32"),
        ("start: () => [],", "`start` failed at rules.js:2: it must return the state"),
        ("start: (ctx) => ctx.nothing.here,", "`start` threw at rules.js:2: TypeError"),
        ("result: () => ({ winners: [0] }),", "`result` failed at rules.js:2: it must return null"),
        ("legalMoves: () => ['a', 1],", "`legalMoves` failed at rules.js:2: item 1 is no move"),
        ("score: () => 0.5,", "`score` failed at rules.js:2: it must return a whole number"),
        ("score: () => Math.random(),", "`score` failed at rules.js:2: only start, play and bot have chance"),
        ("view: () => 0,", "rules.js:2: view: add `secrets: true` if it hides anything"),
        ("view() {}, secrets: false,", "`view` failed at rules.js:2: view is undefined"),
        ("players: 2, turn: () => 2,", "`turn` failed: it must return a seat, from 0 to 1"),
        ("draw: () => [[{ text: 'x', tone: 8 }]],", "cell [0][0].tone must be from 0 to 7"),
        ("draw: () => [['x', { text: 'x', colour: 1 }]],", "cell [0][1] has the unknown field colour"),
        ("+*", "rules.js:2: SyntaxError"),
    ] {
        let refusal = loaded(game(fields, "")).await.err().unwrap_or_default();
        assert!(refusal.contains(flaw), "{fields} gave {refusal:?}");
    }
    for (source, flaw) in [
        ("\nimport fs from 'fs';", "rules.js:2: a game can import nothing"),
        ("module.exports = {};", "esbuild"),
        ("export const id = 'trial';", "its default export must be an object"),
        ("export default { id: 'trial', name: 'Trial' };", "missing field `start`"),
        ("await new Promise(() => {});", "the module failed: it awaits a promise that is never settled"),
        ("throw null;", "the module threw: null"),
        ("for (;;);", "passed the limit of 20 million steps"),
    ] {
        let refusal = loaded(source).await.err().unwrap_or_default();
        assert!(refusal.contains(flaw), "{source} gave {refusal:?}");
    }
}

#[tokio::test]
async fn a_fault_names_the_function_and_the_line_or_the_limit_and_keeps_what_was_thrown_apart() {
    for (play, summary) in [
        ("throw new Error('swordfish')", "`play` threw at rules.js:3"),
        ("throw 'swordfish'", "`play` threw at rules.js:3"),
        ("for (;;) try { for (;;); } catch {}", "`play` passed the limit of 20 million steps"),
        ("for (const all = []; ; ) all.push(new Uint8Array(1e7))", "`play` passed the limit of 64 MiB of memory"),
        ("(function again() { again() })()", "`play` passed the limit of the call stack"),
        ("try { (function again() { again() })() } catch {}", "`play` passed the limit of the call stack"),
        (
            "Error.stackTraceLimit = 0; try { JSON.parse('['.repeat(1e6)) } catch {}",
            "`play` passed the limit of the call stack",
        ),
        (
            "for (const all = []; ; ) all.push(Map.bind(null, {}, 'x'.repeat(999)))",
            "`play` passed the limit of 64 MiB of memory",
        ),
        (
            "let it = [1].values(); for (let i = 0; i < 15e4; i++) it = it.map(Map); it.next()",
            "`play` crashed the JavaScript engine",
        ),
        ("Array(4e9).join('')", "`play` passed the limit of 2 s at rules.js:3"),
        ("(async () => { state.n += await 1 })()", "`play` failed at rules.js:3: it left a promise pending"),
        ("(async () => { await new Promise(() => {}) })()", "`play` failed at rules.js:3: it left a promise pending"),
        ("(async () => { null.x })()", "`play` failed at rules.js:3: it left a promise pending or rejected"),
        ("queueMicrotask(() => state.n++)", "`play` failed at rules.js:3: it left a promise pending"),
        ("Object.prototype.isPublic = true; throw new Error('swordfish')", "`play` threw at rules.js:3"),
        ("state.text = 'é'.repeat(140000)", "`play` failed at rules.js:3: state passed the limit of 256 KiB"),
        ("state.seen = { by: new Map() }", "`play` failed at rules.js:3: state.seen.by is an instance of Map"),
        ("state.row = [1, undefined]", "`play` failed at rules.js:3: state.row[1] is undefined"),
        ("state.row = [[NaN]]", "`play` failed at rules.js:3: state.row[0][0] is NaN"),
        ("state.me = state", "`play` failed at rules.js:3: state.me.me"),
        ("ctx.emit({}, [0])", "`play` failed at rules.js:3: emit takes seats only in a game with `secrets: true`"),
        ("ctx.random.below(0)", "`play` failed at rules.js:3: random.below takes a whole number"),
        ("return Promise.resolve()", "`play` failed at rules.js:3: it must not be async"),
    ] {
        let Err(NotPlayed::Fault(fault)) = played(game("", play)).await else { panic!("{play} gave no fault") };
        assert!(fault.summary.starts_with(summary) && !fault.summary.contains("swordfish"), "{play} gave {fault:?}");
        assert_eq!(fault.with_message().contains("swordfish"), play.contains("swordfish"));
    }
    for play in ["state.n = Date.now()", "state.n = +new Date()"] {
        let Err(NotPlayed::Fault(fault)) = played(game("openSeed: true,", play)).await else { panic!("{play} passed") };
        assert!(
            fault.summary.starts_with("`play` failed at rules.js:3: ") && fault.summary.contains("clock"),
            "{fault:?}"
        );
    }
}

#[tokio::test]
async fn chance_is_that_of_the_engine() {
    let mut chance = Chance::new([7; 32], 1);
    let (die, mut cards) = (chance.below(0x9000_0000), [1, 2, 3, 4, 5]);
    chance.shuffle(&mut cards);
    let expected = serde_json::json!({"n": [die, cards, chance.next_word()]}).to_string();
    let play = "state.n = [ctx.random.below(0x90000000), ctx.random.shuffle([1, 2, 3, 4, 5]), Math.random() * 2 ** 32]";
    assert_eq!(state_after(game("", play)).await, expected);
    let at_load = format!("const luck = Math.random() * 2 ** 32; {}", game("", "state.n = luck"));
    assert_eq!(state_after(at_load).await, r#"{"n":2917185654}"#);
}

#[tokio::test]
async fn a_copy_and_a_given_date_need_no_platform() {
    let play = "const day = new Date(2030, 0, 2, 3); state.n = structuredClone([day.getTime() / 36e5, day.getHours()])";
    assert_eq!(state_after(game("", play)).await, r#"{"n":[525987,3]}"#);
}

#[tokio::test]
async fn a_module_loads_at_the_start_of_2000_and_finds_every_method_of_the_console() {
    let top = "const loaded = [Date.now(), +new Date(), Date().slice(0, 15), await 7];";
    let play = "console.assert(false); console.table([]); console.timeEnd(); state.n = loaded";
    let state = state_after(format!("{top} {}", game("", play))).await;
    assert_eq!(state, r#"{"n":[946684800000,946684800000,"Sat Jan 01 2000",7]}"#);
}

#[tokio::test]
async fn mathematics_is_that_of_libm_with_the_languages_own_special_cases() {
    let play =
        "state.n = [Math.sin(1e22), Math.pow(1.1, 97.3), Math.log(0.7), Math.hypot(1, 2, 3), Math.atan2(1, '3')]";
    let expected = [
        libm::sin(1e22),
        libm::pow(1.1, 97.3),
        libm::log(0.7),
        libm::hypot(libm::hypot(1.0, 2.0), 3.0),
        libm::atan2(1.0, 3.0),
    ];
    assert_eq!(state_after(game("", play)).await, serde_json::json!({"n": expected}).to_string());
    let play = "state.n = String([Math.pow(1, Infinity), Math.pow(NaN, 0), 1 / Math.sin(-0), Math.hypot(), Math.hypot(-2), Math.exp()])";
    assert_eq!(state_after(game("", play)).await, r#"{"n":"NaN,1,-Infinity,0,2,NaN"}"#);
}

#[tokio::test]
async fn what_play_leaves_in_the_module_does_not_reach_the_functions_that_describe_its_state() {
    let fields = "view: () => ({ seen, tainted: 'taint' in {} }), secrets: false,";
    let source = format!("let seen = 0; {}", game(fields, "seen += 1; Object.prototype.taint = 1"));
    assert_eq!(state_after(source).await, r#"{"seen":0,"tainted":false}"#);
}

#[tokio::test]
async fn only_play_changes_the_state_and_a_refusal_stands_even_if_it_is_caught() {
    let meddling = "score: (state) => ++state.n, legalMoves: (state) => [state.n ? 'stop' : 'go'],";
    assert_eq!(state_after(game(meddling, "state.sum = 0.1 + 0.2")).await, r#"{"n":0,"sum":0.30000000000000004}"#);
    let refusal = played(game("", "try { ctx.refuse('not now') } catch {}")).await.err().unwrap();
    assert!(matches!(&refusal, NotPlayed::Illegal(reason) if reason.to_string() == "not now"), "{refusal}");
}

#[tokio::test]
async fn a_file_loads_however_it_was_saved() {
    let clean = game("", "state.n = `Zoë\nand Jörg, the café's regulars`");
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [clean.as_bytes(), saved.as_bytes(), &utf16, &encoding_rs::WINDOWS_1252.encode(&clean).0] {
        assert_eq!(state_after(file).await, r#"{"n":"Zoë\nand Jörg, the café's regulars"}"#);
    }
}

#[tokio::test]
async fn options_are_checked_and_name_the_leaderboard() {
    let fields = "score: () => 0, leaderboard: { order: ['-score'], season: 2 }, options: { size: { default: 9, oneOf: [9, 16] }, \
        lives: { default: 3, min: 1, max: 5 }, mode: { default: 'easy', oneOf: ['easy', 'hard'] } },";
    let (.., kind) = loaded(game(fields, "")).await.unwrap();
    let boards = |options, undone| kind.set_up(options).unwrap().plays_for(Help { undone, assisted: false });
    assert_eq!(boards(r#"{"mode": " Hard", "lives": 3}"#, false), Ok(vec!["trial.9.hard.2".into()]));
    assert_eq!(boards(r#"{"size": 16}"#, true), Ok(vec!["trial.16.easy.2.assisted".into()]));
    assert_eq!(boards(r#"{"lives": 4}"#, false), Err(Unranked::CustomRules));
    assert_eq!(kind.leaderboard("trial.9.hard.2.assisted").unwrap().title, "Trial, size 9, hard, season 2, assisted");
    for id in ["trial", "trial.9.hard", "trial.hard.9.2", "trial.9.hard.2.", "other.9.hard.2"] {
        assert!(kind.leaderboard(id).is_none(), "{id}");
    }
    for (options, flaw) in [
        (r#"{"lives": 6}"#, "options: lives must be a whole number from 1 to 5"),
        (r#"{"size": "9"}"#, "options: size must be one of 9, 16"),
        (r#"{"colour": 1}"#, "options: unknown option \"colour\"; this game has size, lives, mode"),
    ] {
        assert_eq!(kind.set_up(options).err().unwrap().to_string(), flaw);
    }
}

#[tokio::test]
async fn check_finds_each_kind_of_mistake_and_gives_the_moves_that_lead_there() {
    let check_of = async |top: &str, fields: &str, play: &str| {
        let ending = "legalMoves: () => ['a'], result: (state) => (state.n >= 4 ? { won: true } : null),";
        let (pool, source, kind) =
            loaded(format!("{top} {}", game(&format!("{ending} {fields}"), play))).await.unwrap();
        check(&pool, &source, &kind, Effort::default()).await.map_err(|failed| failed.cause)
    };
    let report = check_of("", "", "state.n += 1").await.unwrap();
    assert_eq!((report.games, report.finished, report.moves), (50, 50, 200));
    for (top, fields, play, cause, moves) in [
        ("", "", "if (++state.n === 3) null.x", "`play` threw at rules.js:3: TypeError", r#"["a","a","a"]"#),
        ("", "", "if (++state.n === 2) ctx.refuse('no')", "refused the last move", r#"["a","a"]"#),
        ("", "", "return { n: state.n + 1 }", "returned a state and changed none", r#"["a"]"#),
        ("", "draw: (view) => (view.n ? 7 : ''),", "state.n += 1", "`draw` failed", r#"["a"]"#),
        ("", "bot: () => 'b',", "state.n += 1", "not among legalMoves", "]"),
        (
            "let calls = 0;",
            "",
            "state.n += 1; state.calls = ++calls",
            "state.calls is 1 on the server, but 2 in plain",
            r#"["a","a"]"#,
        ),
        (
            "let step;",
            "start: () => (step = 1, { n: 0 }),",
            "state.n += step ?? 2",
            "state.n is 2 on the server",
            r#"["a"]"#,
        ),
        (
            "const DECK = [1, 2, 3, 4];",
            "start: () => ({ n: 0, top: DECK.pop() }),",
            "state.n += 1",
            "second game",
            "[]",
        ),
        ("let last = 0;", "score: () => last,", "last = ++state.n", "score is 0 on the server, but 1", r#"["a"]"#),
        (
            "const hero = () => ({ health: 3 });",
            "start(_, chosen = hero()) { return { n: 0, party: [chosen], chosen } },",
            "state.n += 1; state.chosen.health -= 1",
            "state.party[0] and state.chosen are one object",
            r#"["a"]"#,
        ),
        (
            "",
            "openSeed: true,",
            "state.n += [1, 1].sort(() => Math.random() - 0.5)[0]",
            "comparison draws chance",
            r#"["a"]"#,
        ),
        ("", "openSeed: true,", "state.n += 1; state.x = Math.sin(state.n)", "last bit of Math.sin", r#"["a"]"#),
    ] {
        let fault = check_of(top, fields, play).await.err().unwrap_or_default();
        assert!(fault.contains(cause) && fault.ends_with(moves), "{play} gave {fault:?}");
    }
    let secret = "secrets: true, start: ({ random }) => ({ n: 0, card: 100 + random.below(99) }),";
    for (top, fields, play, warning) in [
        ("", "leaderboard: { order: ['moves'] },", "", "add `wonOnly: true`"),
        ("", "", "return 'INVALID_MOVE'", "returned a string"),
        (
            "",
            &*format!("{secret} view: ({{ card }}, seat) => ({{ card: seat === 0 ? '?' : card }}),"),
            "",
            "more than seat 0, in view.card",
        ),
        ("", &*format!("{secret} view: ({{ card }}, seat) => ({{ card: seat === 0 ? card : 0 }}),"), "", ""),
        ("const { random } = Math;", "openSeed: true,", "state.x = [random(), 'a'.localeCompare('B')]", ""),
        ("", "openSeed: true,", "state.x = [1e6.toLocaleString(), new Date(2000, 0).getDate()]", ""),
        ("const memo = new Map();", "openSeed: true,", "memo.set(state.n, Math.round(9 * Math.sin(1)))", ""),
    ] {
        let warnings = check_of(top, fields, &format!("state.n += 1; {play}")).await.unwrap().warnings;
        assert_eq!(warnings.len(), usize::from(!warning.is_empty()), "{fields} gave {warnings:?}");
        assert!(warnings.iter().all(|given| given.contains(warning)), "{fields} gave {warnings:?}");
    }
}
