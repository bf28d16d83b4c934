//! Banks, time limits, undo in a turn and playing on, under a clock that the tests set.

use rand::rngs::ChaCha20Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::*;
use crate::engine::export::verify;
use crate::engine::{Refusal, Status, json};
use crate::scripts::Purpose;
use crate::service::games::LiveGame;

/// Seats take turns of several moves. `all` puts every seat on turn at once, and `roll` draws chance.
const RULES: &str = "export default { id: 'mixed', name: 'Mixed', players: [1, 5], undo: 'turn',
    start: ({ players }) => ({ turn: [0], seats: [...Array(players).keys()], log: [], began: Date.now() }),
    turn: (state) => state.turn, legalMoves: () => ['walk', 'roll', 'end', 'all'],
    play(state, move, ctx) {
        state.log.push([ctx.seat, ctx.elapsed, move === 'roll' ? ctx.random.below(99) : move]);
        const others = state.turn.filter((seat) => seat !== ctx.seat);
        if (move === 'all') state.turn = state.seats;
        if (move === 'end') state.turn = others.length ? others : [state.seats.find((seat) => seat > ctx.seat) ?? state.seats[0]];
    },
    result: ({ log }, { players }) => (log.length < 70 ? null : { places: Array.from({ length: players }, (_, seat) => seat + 1) }),
    FIELDS };";
const ON_RETIRE: &str = "onRetire(state, gone, ctx) {
    state.log.push([gone, Date.now(), ctx.random.below(99)]);
    for (const list of ['seats', 'turn']) state[list] = state[list].filter((seat) => seat !== gone);
    if (state.turn.length === 0) state.turn = [state.seats[0]];
}";

struct Table<'a> {
    rig: &'a Rig,
    live: Arc<LiveGame>,
    players: Vec<Identity>,
}

impl Rig {
    async fn table(&self, fields: &str, options: Value) -> Table<'_> {
        let kind = self.service.kinds.install(None, RULES.replace("FIELDS", fields).as_bytes()).await.unwrap().kind;
        let players: Vec<_> = (0..options["players"].as_u64().unwrap()).map(|_| stranger()).collect();
        let request = GameRequest::new(kind, Some(json::raw(&options)));
        let live = self.service.games.get(self.service.commands.create(&players[0], &request).await.unwrap().id);
        let live = live.await.unwrap();
        for joiner in &players[1..] {
            self.service.tables.join(&live, joiner, None).await.unwrap();
        }
        Table { rig: self, live, players }
    }

    /// Lets the time run to `millis`, with the server away since the last time that was set.
    async fn stay_away_until(&self, millis: i64) {
        let outages = &self.service.games.deadlines.outages;
        outages.set_checked_at(None);
        let heartbeat = crate::store::Heartbeat { at: self.service.clock.now(), was_away: false };
        self.service.store.write(crate::store::Write::Heartbeat(heartbeat)).await.unwrap();
        self.clock.store(millis, Ordering::Relaxed);
    }
}

fn moves(text: &str) -> Command {
    Command::Moves(Batch(text.split(' ').map(Into::into).collect()), None)
}

impl Table<'_> {
    async fn run(&self, seat: usize, command: Command, version: Option<u64>) -> Result<GameView> {
        self.rig.service.commands.run(&self.live, &self.players[seat].player, command, version).await
    }

    async fn at(&self, millis: i64, seat: usize, command: Command) -> Result<GameView> {
        self.rig.set_millis(millis);
        self.run(seat, command, None).await
    }

    /// Replays the game's export as `turnkeep verify` does, after `change` has been made to it.
    async fn verify(&self, change: impl FnOnce(&mut Value)) -> Result<(), String> {
        let mut export = self.rig.service.histories.export(&self.live, Viewer::Anyone).await.unwrap();
        let mut file = Vec::new();
        while let Some(piece) = export.next_piece().await.unwrap() {
            file.extend(piece);
        }
        let mut file = serde_json::from_slice(&file).unwrap();
        change(&mut file);
        let (export, end) = (verify::read_text(&file.to_string())?, self.live.position());
        let kind = end.game().kind.clone();
        let check = move |access| Ok::<_, Error>(verify::check(&kind, &export, None, access));
        let replayed = self.rig.service.kinds.run(end.game(), Purpose::Replay, check).await.unwrap()?;
        let shown = |end: &crate::engine::Position| (end.state().unwrap().save(), end.places(), end.banks());
        assert_eq!(shown(&replayed), shown(&end));
        Ok(())
    }
}

#[tokio::test]
async fn only_the_banks_of_the_seats_on_turn_run_and_each_move_earns_the_increment() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let table = rig.table("", json!({"players": 3, "bank_seconds": 10, "increment_seconds": 2})).await;
    assert_eq!(table.at(3000, 0, moves("all")).await.unwrap().clocks.unwrap(), [9000, 10_000, 10_000]);
    let game = table.at(4000, 2, moves("end")).await.unwrap();
    assert_eq!((game.clocks.unwrap(), game.turn_deadline), (vec![8000, 9000, 11_000], Some(Timestamp(12_000))));
    let late = table.at(12_000, 0, moves("end")).await;
    assert!(matches!(late, Err(Error::Refused(Refusal::SeatIsOut))), "{late:?}");
    assert_eq!(table.at(12_999, 1, moves("walk")).await.unwrap().clocks.unwrap(), [0, 2001, 11_000]);
}

#[tokio::test]
async fn nobody_wins_when_all_seats_run_out_of_time_together() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let mut tables = Vec::new();
    for players in [2, 3, 4] {
        tables.push(rig.table(ON_RETIRE, json!({"players": players, "bank_seconds": 10})).await);
        tables.last().unwrap().at(0, 0, moves("all")).await.unwrap();
    }
    tables[2].run(1, Command::Resign, None).await.unwrap();
    rig.set_millis(10_000);
    rig.sweep().await;
    for table in &tables {
        let end = table.live.position();
        assert_eq!((end.outcome(), end.places()), (Some(Outcome::Abandoned), None));
        assert_eq!(table.verify(|_| ()).await, Ok(()));
    }
    rig.assert_sound().await;
}

#[tokio::test]
async fn a_resignation_before_the_start_leaves_the_table_to_the_others() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let kind = rig.service.kinds.install(None, RULES.replace("FIELDS", "").as_bytes()).await.unwrap().kind;
    let players = vec![stranger(), stranger()];
    let request = GameRequest::new(kind, Some(json::raw(&json!({"players": 3}))));
    let id = rig.service.commands.create(&players[0], &request).await.unwrap().id;
    let table = Table { rig: &rig, live: rig.service.games.get(id).await.unwrap(), players };
    rig.service.tables.join(&table.live, &table.players[1], None).await.unwrap();
    let left = table.run(1, Command::Resign, None).await.unwrap();
    assert_eq!((left.status, left.players.len(), left.you), (Status::Waiting, 1, None));
    assert_eq!(table.run(0, Command::Resign, None).await.unwrap().outcome, Some(Outcome::Abandoned));
}

#[tokio::test]
async fn a_bank_and_a_time_limit_get_an_outage_back_and_their_exports_say_so() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let duel = rig.table("timeLimit: 10", json!({"players": 2, "bank_seconds": 10})).await;
    let solo = rig.table("timeLimit: 10", json!({"players": 1})).await;
    rig.set_millis(4000);
    rig.stay_away_until(64_000).await;
    // The move comes before the timers have learnt of the outage, and names the version from before it.
    assert_eq!(duel.run(0, moves("end"), Some(1)).await.unwrap().clocks.unwrap(), [6000, 10_000]);
    assert_eq!(solo.at(69_999, 0, moves("walk")).await.unwrap().turn_deadline, Some(Timestamp(70_000)));
    rig.set_millis(74_000);
    let late = solo.run(0, moves("walk"), Some(2)).await;
    assert!(matches!(late, Err(Error::Refused(Refusal::Finished))), "{late:?}");
    let end = solo.live.position();
    assert_eq!((end.outcome(), end.updated_at()), (Some(Outcome::TimeUp), Timestamp(70_000)));
    rig.sweep().await;
    assert_eq!(duel.live.position().places(), Some(vec![1, 2]));
    for table in [&solo, &duel] {
        assert_eq!(table.verify(|_| ()).await, Ok(()));
        let sooner = |file: &mut Value| {
            let log = file["log"].as_array_mut().unwrap();
            log.last_mut().unwrap()["at"] = json!(Timestamp(table.live.position().updated_at().0 - 1));
        };
        assert!(table.verify(sooner).await.is_err(), "a clock cannot run out early");
    }
    rig.assert_sound().await;
}

#[tokio::test]
async fn an_undo_buys_no_time_and_stops_at_chance_and_at_a_retirement() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let options = json!({"players": 3, "turn_seconds": 10, "bank_seconds": 100, "increment_seconds": 5});
    let table = rig.table(ON_RETIRE, options).await;
    let undo = || Command::Undo(Count::All);
    let is_refused = |result: Result<GameView>| result.is_err_and(|error| error.code() == Code::NothingToUndo);
    table.at(4000, 0, moves("walk walk")).await.unwrap();
    assert!(is_refused(table.run(1, undo(), None).await));
    let game = table.at(6000, 0, undo()).await.unwrap();
    assert_eq!((game.move_count, game.turn_deadline, game.clocks.unwrap()[0]), (0, Some(Timestamp(10_000)), 94_000));
    table.at(9000, 0, moves("walk")).await.unwrap();
    assert!(is_refused(table.at(10_000, 0, undo()).await), "the deadline from before the move has passed");
    table.run(0, moves("roll walk"), None).await.unwrap();
    assert_eq!(table.run(0, undo(), None).await.unwrap().move_count, 2);
    table.run(0, moves("walk"), None).await.unwrap();
    let retired = table.run(2, Command::Resign, None).await.unwrap().state.unwrap();
    assert!(is_refused(table.run(0, undo(), None).await));
    table.run(0, moves("walk"), None).await.unwrap();
    assert_eq!(table.run(0, undo(), None).await.unwrap().state.unwrap().get(), retired.get());
    assert!(
        table.run(0, Command::Redo(Count::All), None).await.is_err_and(|error| error.code() == Code::UndoNotAllowed)
    );
}

#[tokio::test]
async fn a_seat_forfeits_when_it_is_late_for_the_third_time_in_a_row() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let table = rig.table("onTimeout: 'move', bot: () => 'walk'", json!({"players": 2})).await;
    for minute in 1..=5 {
        rig.set_millis(minute * 60_000);
        rig.sweep().await;
        if minute == 2 {
            table.run(0, moves("walk"), None).await.unwrap();
        }
        assert_eq!(table.live.position().places(), (minute == 5).then(|| vec![2, 1]), "{minute}");
    }
    assert_eq!(table.verify(|_| ()).await, Ok(()));
}

#[tokio::test]
async fn idle_expiry_ends_no_game_whose_clock_runs() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let (table, week) = (rig.table("", json!({"players": 2, "turn_seconds": 7 * 86_400})).await, 7 * 86_400_000);
    for (millis, outcome) in [(week - 1, None), (week, Some(Outcome::Resigned))] {
        rig.set_millis(millis);
        rig.sweep().await;
        assert_eq!(table.live.position().outcome(), outcome);
    }
}

#[tokio::test]
async fn random_games_with_late_arrivals_timeouts_outages_retirements_and_undos_all_verify() {
    let (rig, mut seen) = (Rig::new(games::CACHE_BYTES).await, std::collections::BTreeSet::new());
    for seed in 0..12 {
        let mut dice = ChaCha20Rng::seed_from_u64(seed);
        let fields = [ON_RETIRE, "bot: () => 'end'", "onTimeout: 'move', bot: () => 'end'"][seed as usize % 3];
        let (players, bank) = (1 + seed as usize % 5, [0, 40][dice.random_range(0..2)]);
        let options =
            json!({"players": players, "turn_seconds": 20, "bank_seconds": bank, "increment_seconds": bank / 20});
        let table = rig.table(&format!("timeLimit: 60, {fields}"), options).await;
        while table.live.position().outcome().is_none() {
            let (before, now) = (table.live.position(), rig.service.clock.now().0);
            let on_turn = *Vec::from_iter(before.turns().iter()).choose(&mut dice).unwrap();
            let seat = if dice.random_bool(0.9) { on_turn } else { dice.random_range(0..players) };
            let command = match dice.random_range(0..100) {
                0 => Command::Resign,
                1..=4 => {
                    if dice.random() {
                        rig.stay_away_until(now + 30_000).await
                    } else {
                        rig.set_millis(now + 20_000)
                    }
                    rig.sweep().await;
                    continue;
                }
                5..=24 => Command::Undo(*[Count::Moves(1), Count::All].choose(&mut dice).unwrap()),
                _ => moves(["walk", "walk walk", "roll", "end", "end", "all"].choose(&mut dice).unwrap()),
            };
            let seen_version =
                u64::from(before.version()).saturating_sub(dice.random_range(0..5_u64).saturating_sub(2));
            rig.set_millis(now + dice.random_range(0..900));
            match table.run(seat, command, Some(seen_version)).await {
                Ok(_) | Err(Error::Refused(_) | Error::VersionConflict { .. }) => {}
                Err(error) => panic!("seed {seed}: {error}"),
            }
            if before.retired().contains(&on_turn) {
                rig.sweep().await;
            }
        }
        let mut note_entries = |file: &mut Value| {
            seen.extend(
                file["log"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|entry| format!("{} {}", entry["type"], entry["by"]).replace('"', "")),
            );
        };
        assert_eq!(table.verify(&mut note_entries).await, Ok(()), "seed {seed}");
        // Each earlier version is rebuilt from the stored snapshots.
        for version in 0..table.live.position().version() {
            rig.service.games.position_at(&table.live, Some(version.into())).await.unwrap();
        }
    }
    for entry in [
        "retire player",
        "retire timeout",
        "undo player",
        "pause timeout",
        "move bot",
        "move timeout",
        "time_up timeout",
    ] {
        assert!(seen.contains(entry), "no game had {entry}, only {seen:?}");
    }
    rig.assert_sound().await;
}
