//! The search for any solution: one front pushes from the start and one pulls from the goals, until they meet.
//!
//! A front sorts positions into cells by the boxes packed and the regions of free floor, and takes from each cell
//! in turn. So a position that is ahead in one respect gets its share of time, however poor it looks otherwise.
//! Within a cell, the lowest bound on the pushes left goes first.

use super::board::{Board, Motion};
use super::bound::Bound;
use super::corral::Corrals;
use super::floor::Floor;
use super::freeze::Freeze;
use super::haul::Haul;
use super::meter::{Meter, Spent};
use super::packing::Packing;
use super::queue::{Candidate, Key, Queue};
use super::store::{NO_PARENT, Position, Store};

/// The positions along a solution, or `None` if it is proved that there is none.
pub fn search(board: &Board, meter: &Meter) -> Result<Option<Vec<Position>>, Spent> {
    let (mut forward, mut backward) =
        (Front::new(board, Motion::Push, meter)?, Front::new(board, Motion::Pull, meter)?);
    loop {
        for motion in [Motion::Push, Motion::Pull] {
            let (front, other) =
                if motion == Motion::Push { (&mut forward, &backward) } else { (&mut backward, &forward) };
            match front.advance(&other.store, meter)? {
                Progress::Going => {}
                Progress::Exhausted if front.has_forgotten => return Err(Spent),
                Progress::Exhausted => return Ok(None),
                Progress::Met { own, theirs } => {
                    let (ahead, behind) = if motion == Motion::Push { (own, theirs) } else { (theirs, own) };
                    let mut path = forward.store.ancestry(ahead, meter)?;
                    path.reverse();
                    path.extend(backward.store.ancestry(behind, meter)?);
                    return Ok(Some(path));
                }
            }
        }
    }
}

enum Progress {
    Going,
    Exhausted,
    /// Positions of the two fronts that are at most one haul apart.
    Met {
        own: u32,
        theirs: u32,
    },
}

struct Front<'a> {
    motion: Motion,
    store: Store,
    queue: Queue,
    next_cell: u32,
    /// Whether candidates were dropped for want of memory, so that running out of them proves nothing.
    has_forgotten: bool,
    floor: Floor<'a>,
    bound: Bound<'a>,
    packing: Packing,
    freeze: Freeze,
    corrals: Corrals,
    haul: Haul,
}

impl<'a> Front<'a> {
    fn new(board: &'a Board, motion: Motion, meter: &Meter) -> Result<Self, Spent> {
        let (mut floor, mut queue) = (Floor::new(board), Queue::new());
        floor.arrange(board.targets(motion.reversed()));
        // A solution may leave the player in any region.
        for anchor in if motion == Motion::Push { vec![floor.flood(board.player)] } else { floor.regions() } {
            queue.push(Key::default(), Candidate::root(anchor), meter)?;
        }
        let bound = Bound::new(board, motion, meter)?;
        Ok(Self {
            motion,
            store: Store::new(board.boxes.len()),
            queue,
            next_cell: 0,
            has_forgotten: false,
            floor,
            packing: Packing::new(board, motion, meter)?,
            freeze: Freeze::new(board, &bound),
            bound,
            corrals: Corrals::new(board),
            haul: Haul::default(),
        })
    }

    /// Visits the best new position of the next cell.
    fn advance(&mut self, other: &Store, meter: &Meter) -> Result<Progress, Spent> {
        let board = self.floor.board;
        while let Some((key, candidate)) = self.queue.pop(self.next_cell, meter) {
            meter.work(4 * board.size())?;
            let position = candidate.position(&self.store, board.targets(self.motion.reversed()));
            // A start with every box on a goal is no win, but coming back to it is.
            let has_moved = candidate.parent != NO_PARENT;
            let is_won = has_moved && self.motion == Motion::Push && position.boxes == board.goals;
            if !is_won && self.store.find(&position).is_some() {
                continue;
            }
            let id = self.store.insert(&position, candidate.parent, meter)?;
            if has_moved && let Some(theirs) = other.find(&position) {
                return Ok(Progress::Met { own: id, theirs });
            }
            if is_won {
                return Ok(Progress::Met { own: id, theirs: NO_PARENT });
            }
            if !self.set_out(&position, meter)? {
                continue;
            }
            if let Some(theirs) = self.queue_children(id, &position, other, meter)? {
                return Ok(Progress::Met { own: id, theirs });
            }
            self.next_cell = key.cell + 1;
            return Ok(Progress::Going);
        }
        Ok(Progress::Exhausted)
    }

    /// Sets a position out, with its bound and its corrals. False if it is lost.
    fn set_out(&mut self, position: &Position, meter: &Meter) -> Result<bool, Spent> {
        if self.motion == Motion::Push {
            if self.freeze.is_deadlock(self.floor.board, &position.boxes) {
                return Ok(false);
            }
            self.bound.fix(&self.freeze.frozen, meter)?;
        }
        if self.bound.estimate(&position.boxes, meter)?.is_none() {
            return Ok(false);
        }
        self.floor.arrange(&position.boxes);
        self.floor.flood(position.player);
        if self.motion == Motion::Push {
            self.corrals.survey(&self.floor, &self.bound, meter)?;
        }
        Ok(true)
    }

    /// Queues the new positions one haul away, unless the other front knows one: then gives its id there.
    fn queue_children(
        &mut self,
        id: u32,
        position: &Position,
        other: &Store,
        meter: &Meter,
    ) -> Result<Option<u32>, Spent> {
        let Self { floor, bound, haul, queue, motion, .. } = self;
        let can_move = |from, way| {
            let (to, footing) = floor.board.shift(from, way, *motion);
            floor.is_reached(footing) && floor.is_free(to) && !bound.is_dead(to)
        };
        let is_movable =
            |from| (*motion == Motion::Pull || self.corrals.urgent[from]) && (0..4).any(|way| can_move(from, way));
        let movable: Vec<_> =
            position.boxes.iter().copied().enumerate().filter(|&(_, from)| is_movable(from)).collect();
        let (mut child, regions) = (position.clone(), floor.regions().len());
        for (index, from) in movable {
            floor.lift(from);
            haul.explore(floor, (from, position.player), *motion, |spot| !bound.is_dead(spot), meter)?;
            let other_regions = regions - haul.landings[0].parts;
            for landing in &haul.landings[1..] {
                let to = landing.spot;
                meter.work(16 + 4 * child.boxes.len())?;
                child.boxes.clone_from(&position.boxes);
                child.move_box(from, to);
                child.player = landing.anchor;
                if (self.store.find(&child).is_some() && child.boxes != floor.board.goals)
                    || (*motion == Motion::Push && self.freeze.is_new_deadlock(floor, &child.boxes, to))
                {
                    continue;
                }
                if let Some(theirs) = other.find(&child) {
                    return Ok(Some(theirs));
                }
                let unpacked = child.boxes.len() - self.packing.packed(|spot| spot == to || !floor.is_free(spot));
                let cell = (unpacked << 16 | (other_regions + landing.parts)) as u32;
                self.has_forgotten |= meter.is_tight() && queue.make_room(cell, meter);
                let key = Key { cell, rank: bound.estimate_after(index, to) };
                queue.push(key, Candidate::new(id, 0, (from, to), landing.anchor), meter)?;
            }
            floor.put(from);
        }
        Ok(None)
    }
}
