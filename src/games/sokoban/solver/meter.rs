//! Keeps a search within its time and memory.

use std::cell::Cell;
use std::rc::Rc;

use crate::search::Budget;

/// The work between two readings of the clock: well under a millisecond, at about one look at a square for each unit.
const WORK_BETWEEN_CLOCK_READS: u64 = 20_000;

/// The error of a search whose time or memory has run out.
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
    /// The bytes that were claimed through this meter, which are part of the search's total.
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

    /// The work that the search has done so far. Unlike its time, this is the same on every run.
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

    /// Whether so much memory is claimed that the search should economise.
    pub fn is_tight(&self) -> bool {
        self.totals.claimed.get() > self.budget.bytes() / 3 * 2
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.release(self.claimed.get());
    }
}
