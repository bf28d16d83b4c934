//! Keeps a search within its time and memory.

use std::cell::Cell;
use std::rc::Rc;

use crate::search::Budget;

/// Well under a millisecond, where a unit of work is about one look at a square.
const WORK_BETWEEN_CLOCK_READS: u64 = 20_000;

/// The time or the memory ran out.
#[derive(Debug)]
pub struct Spent;

#[derive(Default)]
struct Totals {
    work: Cell<u64>,
    next_clock_read: Cell<u64>,
    claimed: Cell<usize>,
}

pub struct Meter<'a> {
    budget: &'a Budget<'a>,
    totals: Rc<Totals>,
    /// This meter's part of the total.
    claimed: Cell<usize>,
}

impl<'a> Meter<'a> {
    /// A meter with `bytes` already claimed.
    pub fn new(budget: &'a Budget<'a>, bytes: usize) -> Result<Self, Spent> {
        let meter = Self { budget, totals: Rc::default(), claimed: Cell::new(0) };
        meter.work(0)?;
        meter.claim(bytes)?;
        Ok(meter)
    }

    /// A meter with the same totals, whose claims are released when it is dropped.
    pub fn scope(&self) -> Self {
        Self { budget: self.budget, totals: self.totals.clone(), claimed: Cell::new(0) }
    }

    /// Counts work, and now and then reads the clock.
    pub fn work(&self, amount: usize) -> Result<(), Spent> {
        let Totals { work, next_clock_read, .. } = &*self.totals;
        work.set(work.get() + amount as u64);
        if work.get() < next_clock_read.get() {
            return Ok(());
        }
        next_clock_read.set(work.get() + WORK_BETWEEN_CLOCK_READS);
        if self.budget.is_spent() { Err(Spent) } else { Ok(()) }
    }

    /// All the work so far. Unlike the time, it is the same on every run.
    pub fn work_done(&self) -> u64 {
        self.totals.work.get()
    }

    /// Asks for memory, before it is allocated.
    pub fn claim(&self, bytes: usize) -> Result<(), Spent> {
        self.claimed.update(|claimed| claimed + bytes);
        self.totals.claimed.update(|claimed| claimed + bytes);
        if self.totals.claimed.get() > self.budget.bytes() { Err(Spent) } else { Ok(()) }
    }

    /// Gives back memory that was claimed from this meter.
    pub fn release(&self, bytes: usize) {
        self.claimed.update(|claimed| claimed - bytes);
        self.totals.claimed.update(|claimed| claimed - bytes);
    }

    /// Whether it is time to economise on memory.
    pub fn is_tight(&self) -> bool {
        self.totals.claimed.get() > self.budget.bytes() / 3 * 2
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.release(self.claimed.get());
    }
}
