//! Keeps a search within its time and memory.

use std::cell::Cell;

use crate::search::Budget;

/// Well under a millisecond, where a unit of work is about one look at a square.
const WORK_BETWEEN_CLOCK_READS: usize = 20_000;

/// The time or the memory ran out.
#[derive(Debug)]
pub struct Spent;

pub struct Meter<'a> {
    budget: &'a Budget<'a>,
    work: Cell<usize>,
    claimed: Cell<usize>,
}

impl<'a> Meter<'a> {
    /// A meter with `bytes` already claimed.
    pub fn new(budget: &'a Budget<'a>, bytes: usize) -> Result<Self, Spent> {
        let meter = Self { budget, work: Cell::new(0), claimed: Cell::new(0) };
        meter.work(WORK_BETWEEN_CLOCK_READS)?;
        meter.claim(bytes)?;
        Ok(meter)
    }

    /// Counts work, and now and then reads the clock.
    pub fn work(&self, amount: usize) -> Result<(), Spent> {
        self.work.set(self.work.get() + amount);
        if self.work.get() < WORK_BETWEEN_CLOCK_READS {
            return Ok(());
        }
        self.work.set(0);
        if self.budget.is_spent() { Err(Spent) } else { Ok(()) }
    }

    /// Asks for memory, before it is allocated.
    pub fn claim(&self, bytes: usize) -> Result<(), Spent> {
        self.claimed.set(self.claimed.get() + bytes);
        if self.claimed.get() > self.budget.bytes() { Err(Spent) } else { Ok(()) }
    }

    pub fn release(&self, bytes: usize) {
        self.claimed.set(self.claimed.get() - bytes);
    }

    /// Whether it is time to economise on memory.
    pub fn is_tight(&self) -> bool {
        self.claimed.get() > self.budget.bytes() / 3 * 2
    }
}
