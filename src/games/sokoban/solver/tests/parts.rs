//! The parts of the search for any solution, each on its own.

use proptest::prelude::*;

use super::super::board::floor::Floor;
use super::super::board::obstacles::Obstacles;
use super::super::board::{Board, Motion, Spot};
use super::super::deadlocks::bound::Bound;
use super::super::deadlocks::learner::Learner;
use super::super::explore::expander::Expander;
use super::super::explore::front::{Front, Progress};
use super::super::meter::Meter;
use super::super::planning::packing::Packing;
use super::super::planning::unpack;
use super::super::storage::store::{NO_PARENT, Placement, Store};
use super::super::{route, strategy};
use super::{PLENTY, least_cost, small_level};
use crate::engine::search::{Budget, Optimize};

fn board(map: &str) -> Board {
    Board::read(&map.lines().map(String::from).collect::<Vec<_>>()).unwrap()
}

fn with_meter<T>(test: impl FnOnce(&Meter) -> T) -> T {
    test(&Meter::new(&Budget::new(PLENTY, &|| 0.0), 0).unwrap())
}

fn start(board: &Board) -> Placement {
    Placement { boxes: board.boxes.clone(), player: board.player }
}

/// Whether a search by one strategy finds a solution that can be turned into moves.
fn is_solved_by(board: &Board, strategy: strategy::Strategy, meter: &Meter) -> bool {
    let (motion, back) = (strategy.motion, strategy.motion.reversed());
    let (mut ends, mut floor) = (Store::new(board.boxes.len()), Floor::new(board));
    for player in floor.starts(back) {
        let end = Placement { boxes: board.targets(motion).to_vec(), player: floor.flood(player) };
        ends.insert(&end, NO_PARENT, meter).unwrap();
    }
    let (mut front, mut expander) =
        (Front::new(board, strategy, meter).unwrap(), Expander::new(board, motion, meter).unwrap());
    loop {
        match front.advance(&mut expander, &ends).unwrap() {
            Progress::Going => {}
            Progress::Exhausted => return false,
            Progress::Met { own, theirs } => {
                let mut path = ends.ancestry(theirs, meter).unwrap();
                path.extend(front.store.ancestry(own, meter).unwrap());
                if motion == Motion::Push {
                    path.reverse();
                }
                return route::moves(board, path, meter).is_ok();
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(160))]

    #[test]
    fn every_strategy_agrees_with_a_plain_search(rules in any::<bool>().prop_flat_map(small_level), number in 0..1000_usize) {
        let board = Board::read(&rules.warehouse.rows(rules.warehouse.start()));
        let strategy = strategy::Strategy::restart(number);
        let is_solved = board.is_some_and(|board| with_meter(|meter| is_solved_by(&board, strategy, meter)));
        prop_assert_eq!(is_solved, least_cost(&rules, Optimize::Moves).is_some());
    }

    #[test]
    fn obstacles_split_the_floor_as_a_flood_does(characters in prop::collection::vec(0..8_u8, 48)) {
        let row = |characters: &[u8]| characters.iter().map(|&character| ['#', '*', '*'].get(usize::from(character)).unwrap_or(&' ')).collect::<String>();
        let rows: Vec<String> = characters.chunks(8).map(row).collect();
        let board = board(&format!("##########\n#@       #\n#{}#\n##########", rows.join("#\n#")));
        let (mut floor, mut obstacles) = (Floor::new(&board), Obstacles::new(&board));
        floor.arrange(&board.boxes);
        obstacles.arrange(board.boxes.iter().copied());
        let regions = floor.regions().len();
        for spot in (1..board.size()).filter(|spot| !board.boxes.contains(spot)) {
            let split = obstacles.split(spot);
            floor.put(spot);
            prop_assert_eq!(floor.regions().len() + 1, regions + usize::from(split.parts));
            for (side, joined) in board.around(spot).into_iter().zip(split.joined) {
                let reached = floor.is_free(side).then(|| floor.flood(side)).map_or(0, |_| floor.reached_sides(spot));
                prop_assert_eq!(joined, reached);
            }
            floor.lift(spot);
        }
    }
}

#[test]
fn a_dead_end_is_filled_from_its_far_end() {
    let board = board("##########\n#     ####\n#@$$$ ...#\n#     ####\n##########");
    let planning = strategy::Strategy::main(Motion::Push).planning;
    let steps = with_meter(|meter| unpack::steps(&board, Motion::Push, planning, meter).unwrap());
    let filled: Vec<&[Spot]> = steps.iter().map(|step| &step.boxes[..]).collect();
    assert_eq!(filled, [&board.goals[..], &board.goals[1..], &board.goals[2..], &[]]);
}

#[test]
fn a_box_that_packing_would_shut_out_is_out_of_plan() {
    // The far goal is filled first, and then a box beyond it can no longer come back to the near one.
    let board = board("##############\n#    ####    #\n#@$$ ..      #\n#    ####    #\n##############");
    let beyond = |pushes| (0..pushes).fold(board.goals[1], |spot, _| board.beside(spot, 1));
    with_meter(|meter| {
        let mut packing = Packing::new(&board, &strategy::Strategy::main(Motion::Push), meter).unwrap();
        assert_eq!(packing.arrange(&[beyond(4), beyond(5)], meter).unwrap().out_of_plan, 1);
        packing.lift(0);
        assert_eq!(packing.after(beyond(4), board.boxes[0]).out_of_plan, 0);
        assert_eq!(packing.after(beyond(4), beyond(3)).out_of_plan, 1);
    });
}

#[test]
fn a_lost_group_is_learned_without_the_boxes_that_play_no_part() {
    // The two boxes in the corridor can only be pushed together, and the third is free.
    let board = board("###########\n#    ######\n#@$  $ $  #\n#... ###  #\n###########");
    with_meter(|meter| {
        let mut learner = Learner::new(&board, Motion::Push, &Bound::new(&board, Motion::Push, meter).unwrap(), meter);
        let (mut floor, position) = (Floor::new(&board), start(&board));
        let mut is_known = |learner: &Learner, boxes: &[Spot]| {
            floor.arrange(boxes);
            learner.patterns.matches(&floor, &Placement { boxes: boxes.to_vec(), ..start(&board) }, meter).unwrap()
        };
        assert!(!is_known(&learner, &board.boxes));
        learner.earn(1);
        assert!(learner.study(&position).unwrap());
        assert!(is_known(&learner, &board.boxes[1..]));
        assert!(!is_known(&learner, &board.boxes[..2]));
    });
}

#[test]
fn a_scope_gives_its_memory_back() {
    with_meter(|meter| {
        let scope = meter.scope();
        scope.claim(PLENTY).unwrap();
        assert!(meter.is_tight());
        drop(scope);
        assert!(meter.claim(PLENTY).is_ok());
    });
}
