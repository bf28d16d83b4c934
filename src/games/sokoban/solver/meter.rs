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
    /// Starts to measure a search's time and memory, with `bytes` of memory in use already.
    pub fn new(budget: &'a Budget<'a>, bytes: usize) -> Result<Self, Spent> {
        let meter = Self { budget, totals: Rc::default(), claimed: Cell::new(0) };
        meter.work(0)?;
        meter.claim(bytes)?;
        Ok(meter)
    }

    /// Makes a meter for one part of a search. It shares the search's budget, and gives its memory back when dropped.
    pub fn scope(&self) -> Self {
        Self { budget: self.budget, totals: self.totals.clone(), claimed: Cell::new(0) }
    }

    /// Counts a search's work, and now and then checks whether its time is up.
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

    /// Counts memory that a search is about to allocate, and fails if that exceeds its budget.
    pub fn claim(&self, bytes: usize) -> Result<(), Spent> {
        self.claimed.update(|claimed| claimed + bytes);
        self.totals.claimed.update(|claimed| claimed + bytes);
        if self.totals.claimed.get() > self.budget.bytes() { Err(Spent) } else { Ok(()) }
    }

    /// Gives memory that a search has freed back to its budget.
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
