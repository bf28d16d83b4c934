//! What each client holds and owes. The usual rate-limit crates cannot run a debt, and do not bound their own memory.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use quick_cache::{DefaultHashBuilder, Lifecycle, UnitWeighter};
use tokio::sync::Semaphore;

use super::{Client, Error, Resource, Result};

/// The most clients whose accounts are kept. Forgetting a quiet one only gives them a full burst again.
const REMEMBERED_CLIENTS: usize = 50_000;

type PerResource<T> = [T; Resource::ALL.len()];

pub(super) struct Account {
    /// What the client has left of their share of each resource.
    pub(super) shares: PerResource<Semaphore>,
    pub(super) requests: Debt,
    pub(super) signups: Debt,
    pub(super) storage: Debt,
    pub(super) is_player: bool,
}

pub(super) struct Accounts(Cache<Client, Arc<Account>, UnitWeighter, DefaultHashBuilder, KeepInUse>);

impl Accounts {
    pub(super) fn new() -> Self {
        let capacity = REMEMBERED_CLIENTS;
        Self(Cache::with(capacity, capacity as u64, UnitWeighter, DefaultHashBuilder::default(), KeepInUse))
    }

    pub(super) fn of(&self, client: Client, shares: impl FnOnce() -> PerResource<usize>) -> Arc<Account> {
        let open = || {
            let [requests, signups, storage] = [(); 3].map(|()| Debt::new(Instant::now()));
            Ok::<_, std::convert::Infallible>(Arc::new(Account {
                shares: shares().map(Semaphore::new),
                requests,
                signups,
                storage,
                is_player: matches!(client, Client::Player(_)),
            }))
        };
        let Ok(account) = self.0.get_or_insert_with(&client, open);
        account
    }
}

#[derive(Clone)]
struct KeepInUse;

impl Lifecycle<Client, Arc<Account>> for KeepInUse {
    type RequestState = ();

    /// Keeps the account of a client who holds permits, since a new one would give them a second share.
    fn is_pinned(&self, _: &Client, account: &Arc<Account>) -> bool {
        Arc::strong_count(account) > 1
    }
}

pub(super) struct Rate {
    pub(super) what: &'static str,
    /// The time that one use adds to a client's debt; zero for no limit.
    pub(super) price: Duration,
    /// The largest debt, as a time, at which a client is still served.
    pub(super) credit: Duration,
}

impl Rate {
    pub(super) fn new(what: &'static str, count: u32, period: Duration, credit: Duration) -> Self {
        Self { what, price: period.checked_div(count).unwrap_or_default(), credit }
    }

    fn check(&self, paid_off_at: Instant, now: Instant) -> Result<()> {
        match paid_off_at.saturating_duration_since(now + self.credit) {
            Duration::ZERO => Ok(()),
            excess => {
                Err(Error::RateLimited { cause: format!("too many {}", self.what), retry_after: excess.as_secs() + 1 })
            }
        }
    }
}

/// A client's use of a rate limit, kept as the time at which the rate will have paid it all off.
pub(super) struct Debt(Mutex<Instant>);

impl Debt {
    fn new(now: Instant) -> Self {
        Self(Mutex::new(now))
    }

    /// Adds one use to the debt, unless that would take it past the rate's credit.
    pub(super) fn admit(&self, rate: &Rate, now: Instant) -> Result<()> {
        let mut paid_off_at = self.0.lock();
        let with_this = now.max(*paid_off_at) + rate.price;
        rate.check(with_this, now)?;
        *paid_off_at = with_this;
        Ok(())
    }

    /// Adds a cost of any size to the debt, unless it is past the rate's credit already.
    pub(super) fn spend(&self, rate: &Rate, cost: Duration, now: Instant) -> Result<()> {
        let mut paid_off_at = self.0.lock();
        rate.check(*paid_off_at, now)?;
        *paid_off_at = now.max(*paid_off_at) + cost;
        Ok(())
    }

    /// Adds a cost that has arisen already to the debt, and gives all that is then owed.
    pub(super) fn charge(&self, cost: Duration, now: Instant) -> Duration {
        let mut paid_off_at = self.0.lock();
        *paid_off_at = now.max(*paid_off_at) + cost;
        *paid_off_at - now
    }

    pub(super) fn refund(&self, cost: Duration) {
        let mut paid_off_at = self.0.lock();
        *paid_off_at = paid_off_at.checked_sub(cost).unwrap_or(*paid_off_at);
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::engine::PlayerId;

    #[test]
    fn a_burst_then_the_rate_and_a_debt_must_be_paid_off_first() {
        let (second, start) = (Duration::from_secs(1), Instant::now());
        let rate = Rate::new("requests", 5, second, 2 * second);
        let [eager, calm] = [(); 2].map(|()| Debt::new(start));
        let admitted =
            |debt: &Debt, seconds| (0..99).filter(|_| debt.admit(&rate, start + seconds * second).is_ok()).count();
        assert_eq!([admitted(&eager, 0), admitted(&eager, 1), admitted(&calm, 1)], [10, 5, 10]);
        eager.charge(50 * rate.price, start);
        assert!(matches!(eager.admit(&rate, start), Err(Error::RateLimited { retry_after: 12, .. })));
        assert!(eager.spend(&rate, Duration::ZERO, start).is_err());
        assert_eq!([admitted(&eager, 11), admitted(&eager, 12)], [0, 5]);
    }

    #[test]
    fn their_memory_is_bounded_but_an_account_in_use_is_kept() {
        let accounts = Accounts::new();
        let account = |number| accounts.of(Client::Player(PlayerId::from_u128(number)), || [1; _]);
        let in_use = account(0);
        (1..REMEMBERED_CLIENTS as u128 * 3 / 2).for_each(|number| drop(account(number)));
        assert!(accounts.0.len() <= REMEMBERED_CLIENTS + 100);
        assert!(Arc::ptr_eq(&in_use, &account(0)));
    }
}
