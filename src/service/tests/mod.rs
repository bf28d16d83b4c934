//! What needs a small cache or a clock that tests can set.

mod board_games;

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use time::macros::{date, datetime};

use super::commands::{Batch, Command, Count, GameRequest};
use super::players::{Identity, UnsavedPlayer};
use super::ranking::{BoardQuery, Start};
use super::views::GameView;
use super::*;
use crate::engine::{NoticeId, Outcome, Per, PeriodLength, Timestamp};
use crate::limits;
use crate::store::scratch::Scratch;
use crate::store::{Access, Append, Effect, NewNotice};

const IDLE_EXPIRY: Duration = Duration::from_hours(48);

fn stranger() -> Identity {
    UnsavedPlayer::new(None, false).unwrap().into()
}

struct Rig {
    service: Service,
    clock: Arc<AtomicI64>,
    player: Identity,
    _scratch: Scratch,
}

impl Rig {
    async fn new(cache_bytes: u64) -> Self {
        crate::init_script_workers();
        let (scratch, clock) = (Scratch::new(), Arc::new(AtomicI64::new(0)));
        let time = clock.clone();
        let read_clock = Clock(Arc::new(move || Timestamp(time.load(Ordering::Relaxed))));
        let service = Service::with(
            crate::cli::built_in_games(),
            scratch.open(Access::Serve).await,
            Limits::new(limits::LimitSettings::default()),
            Mode::Serve,
            ServiceSettings::default(),
            cache_bytes,
            read_clock,
        );
        let unsaved = UnsavedPlayer::new(None, false).unwrap();
        service.players.sign_up(&unsaved).await.unwrap();
        Self { service, clock, player: Arc::new(unsaved.player).into(), _scratch: scratch }
    }

    fn set_clock(&self, time: time::OffsetDateTime) {
        self.set_millis(Timestamp::from(time).0);
    }

    /// The server has been available meanwhile.
    fn set_millis(&self, millis: i64) {
        self.clock.store(millis, Ordering::Relaxed);
        self.service.games.deadlines.outages.set_checked_at(Some(Timestamp(millis)));
    }

    async fn sweep(&self) {
        let mut woken = commands::timers::Woken::default();
        self.service.timers(IDLE_EXPIRY).sweep(&mut woken).await.unwrap();
        woken.finish().await.unwrap();
    }

    /// A card game under way, and the player on turn.
    async fn card_game(&self) -> (GameView, Identity) {
        loop {
            let live = self.service.games.get(self.create("schwarzer-peter").await.id).await.unwrap();
            let guest = stranger();
            let game = self.service.tables.join(&live, &guest, None).await.unwrap();
            if let Some(turn) = game.turn {
                return (game, if turn == 0 { self.player.clone() } else { guest });
            }
        }
    }

    /// A request for a script of two seats that never ends.
    async fn endless_duel(&self) -> GameRequest {
        let rules =
            "export default { id: 'duel', name: 'Duel', players: 2, start: () => ({ turn: 0 }), result: () => null,
            turn: (state) => state.turn, play(state) { state.turn = 1 - state.turn } };";
        let kind = self.service.kinds.install(None, rules.as_bytes()).await.unwrap().kind;
        GameRequest::new(kind, None)
    }

    async fn new_game(&self) -> GameView {
        self.create("2048").await
    }

    async fn create(&self, kind: &str) -> GameView {
        let request = GameRequest::new(self.service.catalog.find(kind).unwrap().clone(), None);
        self.service.commands.create(&self.player, &request).await.unwrap()
    }

    async fn run(&self, game: &GameView, command: Command) -> GameView {
        let live = self.service.games.get(game.id).await.unwrap();
        self.service.commands.run(&live, &self.player.player, command, Some(game.version.into())).await.unwrap()
    }

    async fn step(&self, game: &GameView) -> GameView {
        self.run(game, Command::Moves(Batch(game.legal_moves[..1].into()), None)).await
    }

    async fn game_with_a_score(&self) -> GameView {
        let mut game = self.new_game().await;
        while game.score == Some(0) {
            game = self.step(&game).await;
        }
        game
    }

    async fn entries(&self, length: PeriodLength, date: time::Date) -> u64 {
        let query = BoardQuery {
            per: Per::Game,
            who: crate::engine::Who::All,
            length,
            date: Some(date),
            start: Start::Top,
            limit: 1,
        };
        self.service.rankings.page("2048-4x4", query).await.unwrap().total
    }

    async fn assert_sound(&self) {
        let report = |finding| {
            if let Finding::Fault(fault) = finding {
                panic!("{fault}");
            }
        };
        self.service.audit().run(report).await.unwrap();
    }
}

#[tokio::test]
async fn games_play_on_when_they_are_evicted_and_loaded_again() {
    let rig = Rig::new(4000).await;
    let mut games = Vec::new();
    for _ in 0..20 {
        games.push(rig.new_game().await);
    }
    for round in 1..=12 {
        let rig = &rig;
        let turn = async |game| {
            if round % 4 == 0 { rig.run(game, Command::Undo(Count::Moves(2))).await } else { rig.step(game).await }
        };
        games = futures_util::future::join_all(games.iter().map(turn)).await;
    }
    assert!(games.iter().all(|game| (game.version, game.move_count) == (12, 3)));
    rig.new_game().await;
    assert!(games.iter().any(|game| rig.service.games.cache.get(game.id).is_none()));
    rig.assert_sound().await;
}

#[tokio::test]
async fn a_week_that_spans_new_year_is_one_leaderboard() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    for time in
        [datetime!(2026-12-27 23:59:59.999 UTC), datetime!(2026-12-28 0:00 UTC), datetime!(2027-01-03 23:59:59.999 UTC)]
    {
        rig.set_clock(time);
        rig.run(&rig.game_with_a_score().await, Command::Resign).await;
    }
    assert_eq!(rig.entries(PeriodLength::Week, date!(2027 - 01 - 01)).await, 2);
    assert_eq!(rig.entries(PeriodLength::Week, date!(2026 - 12 - 27)).await, 1);
    assert_eq!(rig.entries(PeriodLength::Month, date!(2027 - 01 - 31)).await, 1);
}

#[tokio::test]
async fn a_move_and_the_clock_that_come_together_draw_once() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    for round in 0..20 {
        let (game, on_turn) = rig.card_game().await;
        let live = rig.service.games.get(game.id).await.unwrap();
        rig.set_millis(game.turn_deadline.unwrap().0);
        let draw = async {
            tokio::time::sleep(Duration::from_millis(round % 4)).await;
            rig.service
                .commands
                .run(&live, &on_turn.player, Command::Moves(Batch(["draw:0".into()].into()), None), None)
                .await
        };
        let _ = tokio::join!(draw, rig.sweep());
        rig.service.commands.write(&live, None, Command::DEADLINES, None).await.unwrap();
        assert_eq!(live.position().move_count(), 1);
    }
}

#[tokio::test]
async fn a_table_that_never_fills_is_abandoned_after_an_hour() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let id = rig.create("schwarzer-peter").await.id;
    for (millis, outcome) in [(3_599_999, None), (3_600_000, Some(Outcome::Abandoned))] {
        rig.set_millis(millis);
        rig.sweep().await;
        assert_eq!(rig.service.games.get(id).await.unwrap().position().outcome(), outcome);
    }
    rig.assert_sound().await;
}

#[tokio::test]
async fn a_timer_that_comes_after_the_finish_ranks_nothing_twice() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let live = rig.service.games.get(rig.run(&rig.game_with_a_score().await, Command::Resign).await.id).await.unwrap();
    rig.service.commands.write(&live, None, Command::DEADLINES, None).await.unwrap();
    assert_eq!(rig.entries(PeriodLength::All, date!(1970 - 01 - 01)).await, 1);
}

#[tokio::test]
async fn an_idle_game_is_dated_by_its_last_move_and_counts_only_for_all_time() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    rig.set_clock(datetime!(2026-03-01 0:00 UTC));
    let game = rig.game_with_a_score().await;
    rig.set_clock(datetime!(2026-03-02 0:00 UTC));
    let game = rig.step(&game).await;
    let live = rig.service.games.get(game.id).await.unwrap();
    for (time, outcome) in
        [(datetime!(2026-03-03 23:59 UTC), None), (datetime!(2026-03-04 0:00 UTC), Some(Outcome::Abandoned))]
    {
        rig.set_clock(time);
        rig.sweep().await;
        assert_eq!((live.position().outcome(), live.position().updated_at()), (outcome, game.updated_at));
        assert_eq!(rig.service.timers(IDLE_EXPIRY).sweep(&mut commands::timers::Woken::default()).await.unwrap(), 0);
    }
    let day = date!(2026 - 03 - 02);
    assert_eq!((rig.entries(PeriodLength::All, day).await, rig.entries(PeriodLength::Month, day).await), (1, 0));
    rig.assert_sound().await;
}

#[tokio::test]
async fn a_clock_that_steps_backwards_disorders_and_expires_nothing() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    rig.set_clock(datetime!(2026-03-10 0:00 UTC));
    let (before, (table, _)) = (rig.game_with_a_score().await, rig.card_game().await);
    rig.set_clock(datetime!(2026-03-01 0:00 UTC));
    rig.sweep().await;
    let after = rig.run(&rig.step(&before).await, Command::Resign).await;
    assert_eq!((after.updated_at, after.outcome), (before.updated_at, Some(Outcome::Resigned)));
    assert_eq!(rig.service.games.get(table.id).await.unwrap().position().version(), table.version);
    assert_eq!(rig.entries(PeriodLength::Day, date!(2026 - 03 - 10)).await, 1);
    rig.assert_sound().await;
}

#[tokio::test]
async fn a_matched_seat_lapses_a_minute_after_its_player_last_asked() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let (games, duel) = (&rig.service.games, rig.endless_duel().await);
    let first = rig.service.tables.find_match(&rig.player, &duel).await.unwrap();
    rig.set_millis(50_000);
    assert_eq!(rig.service.tables.find_match(&rig.player, &duel).await.unwrap().id, first.id);
    for (millis, outcome) in [(109_999, None), (110_000, Some(Outcome::Abandoned))] {
        rig.set_millis(millis);
        rig.sweep().await;
        assert_eq!(games.get(first.id).await.unwrap().position().outcome(), outcome);
    }
    let second = rig.service.tables.find_match(&rig.player, &duel).await.unwrap();
    rig.set_millis(170_000);
    assert_ne!(
        rig.service.tables.find_match(&stranger(), &duel).await.unwrap().id,
        second.id,
        "even before the timers come by"
    );
    rig.assert_sound().await;
}

#[tokio::test]
async fn joining_ones_own_matched_table_renews_the_seat_but_gives_none() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let (tables, duel) = (&rig.service.tables, rig.endless_duel().await);
    let live = rig.service.games.get(tables.find_match(&rig.player, &duel).await.unwrap().id).await.unwrap();
    rig.set_millis(50_000);
    assert_eq!(tables.join(&live, &rig.player, None).await.unwrap().you, Some(0));
    for (millis, outcome) in [(109_999, None), (110_000, Some(Outcome::Abandoned))] {
        rig.set_millis(millis);
        rig.sweep().await;
        assert_eq!(live.position().outcome(), outcome);
    }
    let late = tables.join(&live, &rig.player, None).await;
    assert!(matches!(late, Err(Error::NotAllowed(_))), "{late:?}");
    rig.assert_sound().await;
}

#[tokio::test]
async fn a_late_move_saves_nothing_but_by_the_time_that_the_server_was_away() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let (games, duel) = (&rig.service.games, rig.endless_duel().await);
    // An outage ends so long before the deadline, and has lasted for 9 seconds.
    for (outage, late_by, is_played) in [
        (None, -1, true),
        (None, 0, false),
        (Some(0), 59_999, true),
        (Some(0), 60_000, false),
        (Some(1000), 8999, true),
        (Some(1000), 9000, false),
    ] {
        let live = games.get(rig.service.commands.create(&rig.player, &duel).await.unwrap().id).await.unwrap();
        let deadline = rig.service.tables.join(&live, &stranger(), None).await.unwrap().turn_deadline.unwrap();
        if let Some(before) = outage {
            rig.set_millis(deadline.0 - before - 9000);
            games.deadlines.outages.check_in(&rig.service.store, rig.service.clock.now()).await.unwrap();
            rig.clock.store(deadline.0 - before, Ordering::Relaxed);
            games.deadlines.outages.check_in(&rig.service.store, rig.service.clock.now()).await.unwrap();
        }
        rig.set_millis(deadline.0 + late_by);
        let moved = rig
            .service
            .commands
            .run(&live, &rig.player.player, Command::Moves(Batch(["go".into()].into()), None), None)
            .await;
        assert_eq!((moved.is_ok(), live.position().places()), (is_played, (!is_played).then(|| vec![2, 1])));
    }
}

#[tokio::test]
async fn a_link_code_lasts_ten_minutes() {
    let rig = Rig::new(1 << 20).await;
    let (players, player) = (&rig.service.players, &rig.player.player);
    for (redeemed_at, holds) in
        [(datetime!(2026-01-01 12:09:59 UTC), true), (datetime!(2026-01-01 12:10:00 UTC), false)]
    {
        rig.set_clock(datetime!(2026-01-01 12:00 UTC));
        let (code, _) = players.offer_link(player.id, player.sessions[0].id).await.unwrap();
        rig.set_clock(redeemed_at);
        assert_eq!(players.redeem_link(&code).await.is_ok(), holds);
    }
}

#[tokio::test]
async fn periods_that_ended_while_no_server_ran_are_closed_once() {
    let rig = Rig::new(1 << 20).await;
    let Service { contests, games, store, .. } = &rig.service;
    rig.set_clock(datetime!(2026-12-28 15:00 UTC));
    contests.start_daily_challenge().await.unwrap();
    let mut entered = Vec::new();
    for time in [datetime!(2026-12-28 23:59:59 UTC), datetime!(2026-12-29 00:00 UTC)] {
        rig.set_clock(time);
        let (game, _) = contests.enter(&contests.find("daily-2048").await.unwrap(), &rig.player, None).await.unwrap();
        entered.push(rig.step(&game).await);
    }
    assert_ne!(entered[0].seed_hash, entered[1].seed_hash);

    rig.set_clock(datetime!(2027-01-02 08:00 UTC));
    for _ in 0..2 {
        contests.close_overdue(&rig.service.timers(IDLE_EXPIRY)).await.unwrap();
    }
    for game in entered {
        let end = games.get_for(game.id, Viewer::Anyone).await.unwrap().position();
        assert_eq!((end.outcome(), end.version()), (Some(Outcome::Abandoned), 2));
    }
    let listed = contests.list(&Default::default(), None, 9).await.unwrap().map(|period| period.id.clone());
    assert_eq!(listed.items, ["daily-2048-2027-01-02", "daily-2048-2026-12-29", "daily-2048-2026-12-28"]);
    let unplayed = contests.find("daily-2048-2026-12-31").await.unwrap();
    assert!(!unplayed.is_sealed() && store.contest(&unplayed.id).await.unwrap().is_none());
    assert!(contests.find("daily-2048-2027-01-03").await.unwrap().is_sealed());
    assert!(contests.find("daily-2048-2026-12-27").await.is_err());
    rig.assert_sound().await;
}

#[tokio::test]
async fn retention_counts_from_the_expiry_of_an_idle_game_and_not_from_its_last_move() {
    let rig = Rig::new(1 << 20).await;
    rig.set_clock(datetime!(2026-01-01 12:00 UTC));
    rig.service.levels.install_starters().await.unwrap();
    let game = rig.create("sokoban").await;
    for (now, is_kept) in [(datetime!(2026-01-04 12:00 UTC), true), (datetime!(2026-01-05 12:00 UTC), false)] {
        rig.set_clock(now);
        rig.sweep().await;
        rig.service.deletions.discard_old_games(Duration::from_hours(24)).await.unwrap();
        assert_eq!(rig.service.games.get(game.id).await.is_ok(), is_kept);
    }
}

#[tokio::test]
async fn a_week_that_turns_over_at_five_lasts_into_monday() {
    let rig = Rig::new(1 << 20).await;
    rig.set_clock(datetime!(2027-01-04 04:59 UTC));
    let contests = &rig.service.contests;
    let plan = serde_json::from_str(r#"{"id": "early", "repeat": "week", "turns_over_at": "5:00"}"#).unwrap();
    let first = contests.create(rig.service.kinds.find("2048").await.unwrap(), plan).await.unwrap();
    assert_eq!((&*first.id, first.closes_at), ("early-2026-12-28", datetime!(2027-01-04 05:00 UTC).into()));
    rig.set_clock(datetime!(2027-01-04 05:00 UTC));
    assert_eq!(contests.find("early").await.unwrap().id, "early-2027-01-04");
    assert_eq!(contests.find("early-2026-12-28").await.unwrap().closes_at, first.closes_at);
}

#[tokio::test]
async fn a_full_outbox_drops_its_oldest_notices() {
    let rig = Rig::new(games::CACHE_BYTES).await;
    let (store, game) = (&rig.service.store, rig.new_game().await);
    let ids = [(); 300].map(|()| NoticeId::generate());
    let notice = |id| NewNotice { id, is_push: false, player: None, body: "{}".into(), at: Timestamp(0) };
    let effects = ids.map(notice).map(Effect::Notice).into();
    store.write(Append { game: game.id, rules: game.rules, effects, ..Default::default() }).await.unwrap();
    rig.service.notices.trim(3).await.unwrap();
    assert_eq!(store.notices_up_to(ids[299], 300).await.unwrap(), ids[297..]);
}
