//! Everywhere that one box can be taken while the others stay put.

use super::board::{Motion, Spot, WALL, opposite};
use super::floor::Floor;
use super::meter::{Meter, Spent};

/// A place for the box, with the player on one side of it.
#[derive(Clone, Copy)]
pub struct Landing {
    pub spot: Spot,
    /// The anchor of the player's region.
    pub anchor: Spot,
    /// How many regions the box makes of the one that it stands in.
    pub parts: usize,
    /// The landing before this one, and the way that the box went from there.
    pub previous: usize,
    pub way: usize,
}

/// The regions around a box.
#[derive(Clone, Copy, Default)]
struct Sides {
    anchors: [u16; 4],
    parts: u8,
    visited: [bool; 4],
}

#[derive(Default)]
pub struct Haul {
    /// Nearest first, beginning with where the box stands.
    pub landings: Vec<Landing>,
    sides: Vec<Option<Sides>>,
}

impl Haul {
    /// Finds the landings on `allowed` spots of a box lifted off `from`. `player` is an anchor from before the lift.
    pub fn explore(
        &mut self,
        floor: &mut Floor,
        (from, player): (Spot, Spot),
        motion: Motion,
        allowed: impl Fn(Spot) -> bool,
        meter: &Meter,
    ) -> Result<(), Spent> {
        let board = floor.board;
        self.sides.resize(board.size(), None);
        self.landings.drain(..).for_each(|landing| self.sides[landing.spot] = None);
        meter.work(board.size())?;
        let open_anchor = floor.flood(from);
        let first = Sides::of(floor, from, open_anchor, meter)?;
        self.sides[from] = Some(first);
        self.landings.push(Landing { spot: from, anchor: player, parts: first.parts.into(), previous: 0, way: 0 });

        let mut previous = 0;
        while let Some(&Landing { spot, anchor, .. }) = self.landings.get(previous) {
            let anchors = self.sides[spot].unwrap_or_default().anchors;
            for way in 0..4 {
                let side = if motion == Motion::Push { opposite(way) } else { way };
                let (to, footing) = board.shift(spot, way, motion);
                if Spot::from(anchors[side]) != anchor || !floor.is_free(to) || !floor.is_free(footing) || !allowed(to)
                {
                    continue;
                }
                let sides = match &mut self.sides[to] {
                    Some(sides) => sides,
                    unknown => unknown.insert(Sides::of(floor, to, open_anchor, meter)?),
                };
                if !sides.visited[side] {
                    let anchor = sides.anchors[side];
                    (0..4).for_each(|other| sides.visited[other] |= sides.anchors[other] == anchor);
                    self.landings.push(Landing {
                        spot: to,
                        anchor: anchor.into(),
                        parts: sides.parts.into(),
                        previous,
                        way,
                    });
                }
            }
            previous += 1;
        }
        Ok(())
    }
}

impl Sides {
    /// `open_anchor` is the anchor of the region while the box is lifted.
    fn of(floor: &mut Floor, spot: Spot, open_anchor: Spot, meter: &Meter) -> Result<Self, Spent> {
        let around = floor.board.around(spot);
        if spot != open_anchor && floor.has_way_round(spot) {
            let anchors = around.map(|side| if floor.is_free(side) { open_anchor } else { WALL } as u16);
            return Ok(Self { anchors, parts: 1, ..Self::default() });
        }
        meter.work(floor.board.size())?;
        let mut sides = Self::default();
        floor.put(spot);
        for way in 0..4 {
            if floor.is_free(around[way]) && Spot::from(sides.anchors[way]) == WALL {
                let anchor = floor.flood(around[way]) as u16;
                (way..4).filter(|&side| floor.is_reached(around[side])).for_each(|side| sides.anchors[side] = anchor);
                sides.parts += 1;
            }
        }
        floor.lift(spot);
        Ok(sides)
    }
}
