//! How much a client may add to the database in a day. Bytes are a debt, which a day pays off whole.

use std::time::{Duration, Instant};

use super::account::{Debt, Rate};
use super::{Holder, Result, current};

const DAY: Duration = Duration::from_hours(24);
const RATE: Rate = Rate { what: "bytes stored in a day (the storage limit)", price: Duration::ZERO, credit: DAY };
/// One guest may store the storage limit of their address divided by this.
const PARTS_FOR_GUESTS: u32 = 4;

impl Holder {
    /// The storage debts that `bytes` add to, each with the amount.
    fn storage_costs(&self, bytes: usize) -> impl Iterator<Item = (&Debt, Duration)> {
        // Capped, so that one large write under a small limit bars its client for a day and no longer.
        let cost =
            move |parts: u32| DAY.mul_f64((parts as f64 * bytes as f64 / self.limits.storage_limit as f64).min(2.0));
        let own = self.account.as_ref().filter(|account| account.is_player);
        [(own, if self.guests.is_some() { PARTS_FOR_GUESTS } else { 1 }), (self.guests.as_ref(), 1)]
            .into_iter()
            .filter(|_| self.limits.storage_limit > 0)
            .filter_map(move |(account, parts)| Some((&account?.storage, cost(parts))))
    }
}

/// Counts bytes that are about to be stored, unless the running request's client is past the limit already.
pub(crate) fn spend_storage(bytes: usize) -> Result<()> {
    let Some(meter) = current() else { return Ok(()) };
    for (debt, _) in meter.holder.storage_costs(0) {
        debt.spend(&RATE, Duration::ZERO, Instant::now())?;
    }
    charge_storage(bytes);
    Ok(())
}

/// Counts bytes against the storage limit, for a write that must not be refused.
pub(crate) fn charge_storage(bytes: usize) {
    let Some(meter) = current() else { return };
    for (debt, cost) in meter.holder.storage_costs(bytes) {
        debt.charge(cost, Instant::now());
    }
}

/// Gives back what was counted for a write that lost a race, and so stored nothing.
pub(crate) fn refund_storage(bytes: usize) {
    let Some(meter) = current() else { return };
    meter.holder.storage_costs(bytes).for_each(|(debt, cost)| debt.refund(cost));
}
