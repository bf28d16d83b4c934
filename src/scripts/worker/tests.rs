//! Generated scripts, which mix the language's corners at random. `TURNKEEP_FUZZ_SCRIPTS` sets how many.

use std::fs::File;
use std::io::Read;

use super::{host, tasks};
use crate::engine::{AnyKind, Chance, RulesHash, Timestamp};
use crate::scripts::protocol::{Moment, Reply, Request, ScriptId, Task};
use crate::scripts::tests::first_move;
use crate::scripts::{Edition, Job, Mode, Pool, Purpose, Source, init_script_workers, load};

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "state", "state.n", "ctx", "move", "kept", "globalThis", "Object.prototype", "Array.prototype", "JSON", "Math", "Error",
    "null", "undefined", "NaN", "-0", "3", "1000", "10n", "'__proto__'", "'toJSON'", "'😀'[0]", "Symbol.iterator", "[1, , 3]",
    "/(a+)+b/gy", "new Map([[1, 2]])", "new WeakMap()", "new Uint8Array(9000)", "new Date(5)", "Math.random()", "new Error('x')",
];

/// The forms of expression that scripts are generated from. Each `$` stands for another expression.
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "[$, $]", "({ a: $, [$]: $ })", "($ + $)", "($ ** $)", "$[$]", "($[$] = $)", "(delete $[$])", "(() => $)", "($)($)", "new ($)($)",
    "(kept = $)", "(state.x = $)", "String($).repeat(99)", "JSON.stringify($)", "structuredClone($)", "Object.freeze($)",
    "Object.assign($, $)", "Object.setPrototypeOf($, $)", "Object.defineProperty($, $, { get: () => $ })", "new Proxy({}, { get: () => $ })",
    "Array.from({ length: 99 }, () => $)", "[$, $, $].sort(() => $)", "[$].values().map(() => $).toArray()", "[...(function* () { yield $ })()]",
    "(async () => await $)()", "(() => { try { return $ } catch { return $ } })()", "(() => { throw $ })()", "eval('1 + ' + $)",
    "new RegExp($).exec($)", "Map.bind($, $)", "new ArrayBuffer(64).transfer($)", "Math.hypot($, $)", "ctx.emit($)", "ctx.refuse($)",
    "ctx.random.shuffle($)", "console.log($)", "(function down(n) { return n ? [down(n - 1)] : $ })(200)",
];

/// Forms that pass a limit or end the worker.
const HARMFUL: &[&str] = &[
    "(function again() { return [again(), $] })()",
    "(() => { for (const all = []; ; ) all.push(new Uint8Array(9e4), $) })()",
    "(() => { let it = [$].values(); for (let i = 0; i < 15e4; i++) it = it.map(Map); return it.next() })()",
];

fn expression(dice: &mut Chance, depth: usize, is_harmful: bool) -> String {
    let forms = match dice.below(100) {
        _ if depth == 0 => VALUES,
        0 if is_harmful => HARMFUL,
        ..25 => VALUES,
        _ => FORMS,
    };
    let mut parts = forms[dice.below(forms.len())].split('$');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| format!("{text}({}){part}", expression(dice, depth - 1, is_harmful)))
}

/// A script whose move `wild` does anything, and whose other moves show whether any of that is left.
fn script(number: u64, is_harmful: bool) -> String {
    let mut dice = Chance::new([25; 32], number);
    let [first, second, third] = [(); 3].map(|()| expression(&mut dice, 3, is_harmful));
    format!(
        "let kept = 0; export default {{ id: 'wild', name: 'Wild', start: () => ({{ n: 0 }}), result: () => null,
          play(state, move, ctx) {{
            if (move === 'wild') {{ try {{ {first} }} catch {{}} try {{ {second} }} catch {{}} state.y = {third}; return }}
            state.n = [kept, ...[globalThis, Object.prototype, Array.prototype, JSON, Math, Error].map((owner) => Reflect.ownKeys(owner).length)];
          }} }};"
    )
}

fn count() -> u64 {
    std::env::var("TURNKEEP_FUZZ_SCRIPTS").map_or(150, |count| count.parse().unwrap())
}

#[tokio::test]
async fn a_generated_move_gives_the_same_each_time_and_leaves_nothing_behind() {
    init_script_workers();
    let (pool, mut played) = (Pool::new(Mode::Serve), 0);
    for number in 0..count() {
        let source = Source::new(script(number, true).as_bytes()).unwrap();
        let kind = load(&pool, &source, Edition::NEWEST).await.unwrap();
        let play_all = move |access| {
            let start = kind.set_up("{}").unwrap().start(&mut Chance::new([1; 32], 0), Timestamp(0), access).unwrap();
            ["calm", "wild", "calm", "wild"].map(|step| {
                let mut state = start.fork();
                state
                    .play(step, first_move([1; 32]), access)
                    .map(|()| state.save_final())
                    .map_err(|error| error.to_string())
            })
        };
        let job = Job::new("wild", source.clone(), Purpose::Play);
        let [calm, wild, calm_again, wild_again] = pool.run(job, play_all).await.unwrap().0;
        assert!(
            calm.is_ok() && calm == calm_again && wild == wild_again,
            "{wild:?}, {wild_again:?} in {}",
            source.text
        );
        played += u64::from(wild.is_ok());
    }
    assert!((count() / 10..count()).contains(&played), "{played} moves were played");
}

/// Runs generated scripts without a worker, for `tests/memcheck`, since Valgrind cannot follow into another process.
#[test]
#[ignore = "a process has only one engine, and a script that runs out of memory ends it"]
fn generated_scripts_run_in_this_process() {
    let replies = tempfile::NamedTempFile::new().unwrap();
    host::init(replies.reopen().unwrap());
    let run = || {
        let mut scripts = tasks::Scripts::new();
        // Each script is called again after others have had the arena.
        for number in (0..count()).flat_map(|number| [number, number / 2]) {
            let source = script(number, false);
            let script = ScriptId { hash: RulesHash::of(source.as_bytes()), edition: Edition::NEWEST };
            let (purpose, chance) = (Purpose::Replay, ([1; 32], 1));
            let request = Request {
                script,
                source: Some(&source),
                purpose,
                is_traced: true,
                can_wait: false,
                options: "{}",
                chance,
            };
            scripts.answer(
                &request,
                &Task::Play {
                    state: "{}",
                    moves: ["calm", "wild", "calm"]
                        .map(|step| (0, step, Moment::new(Timestamp(0), Timestamp(0))))
                        .into(),
                },
            );
        }
    };
    std::thread::Builder::new().stack_size(super::STACK_BYTES).spawn(run).unwrap().join().unwrap();
    let (mut file, mut length, mut done) = (File::open(&replies).unwrap(), [0; 4], 0);
    while file.read_exact(&mut length).is_ok() {
        let mut reply = vec![0; u32::from_le_bytes(length) as usize];
        file.read_exact(&mut reply).unwrap();
        done += u64::from(matches!(postcard::from_bytes(&reply).unwrap(), Reply::Done(_)));
    }
    assert_eq!(done, 2 * count());
}
