//! Rate limits. The usual crates cannot run a debt, and do not bound their own memory.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use quick_cache::sync::Cache;
use uuid::Uuid;

use crate::service::{Error, Result};

/// Past this, the quietest clients are forgotten, which only gives them a full burst again.
const REMEMBERED_CLIENTS: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Client {
    Player(Uuid),
    Address(IpAddr),
}

pub(super) struct Limiter {
    what: &'static str,
    /// The time in which one use is paid off; zero for no limit.
    price: Duration,
    /// How far ahead of their payments a client may be.
    credit: Duration,
    /// When each client will have paid off all that they have used.
    paid_off_at: Cache<Client, Arc<Mutex<Instant>>>,
}

impl Limiter {
    pub(super) fn new(what: &'static str, count: u32, period: Duration, burst: u32) -> Self {
        let price = period.checked_div(count).unwrap_or_default();
        Self { what, price, credit: price * burst, paid_off_at: Cache::new(REMEMBERED_CLIENTS) }
    }

    /// Counts one use, or refuses it.
    pub(super) fn admit(&self, client: Client, now: Instant) -> Result<()> {
        let Some(account) = self.account(client, now) else { return Ok(()) };
        let mut paid_off_at = account.lock();
        let with_this = now.max(*paid_off_at) + self.price;
        if with_this > now + self.credit {
            let retry_after = (with_this - (now + self.credit)).as_secs() + 1;
            return Err(Error::RateLimited { what: self.what, retry_after });
        }
        *paid_off_at = with_this;
        Ok(())
    }

    /// Counts uses that have been granted already, however far into debt that leads.
    pub(super) fn charge(&self, client: Client, uses: u32, now: Instant) {
        if let Some(account) = self.account(client, now) {
            let mut paid_off_at = account.lock();
            *paid_off_at = now.max(*paid_off_at) + self.price * uses;
        }
    }

    fn account(&self, client: Client, now: Instant) -> Option<Arc<Mutex<Instant>>> {
        if self.price.is_zero() {
            return None;
        }
        self.paid_off_at.get_or_insert_with(&client, || Ok::<_, ()>(Arc::new(Mutex::new(now)))).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_then_the_rate_and_a_debt_must_be_paid_off_first() {
        let (limiter, start) = (Limiter::new("requests", 5, Duration::from_secs(1), 10), Instant::now());
        let [eager, calm] = [1, 2].map(|number| Client::Player(Uuid::from_u128(number)));
        let admitted = |client, seconds| {
            (0..99).filter(|_| limiter.admit(client, start + Duration::from_secs(seconds)).is_ok()).count()
        };
        assert_eq!([admitted(eager, 0), admitted(eager, 1), admitted(calm, 1)], [10, 5, 10]);
        limiter.charge(eager, 50, start);
        assert!(matches!(limiter.admit(eager, start), Err(Error::RateLimited { retry_after: 12, .. })));
        assert_eq!([admitted(eager, 11), admitted(eager, 12)], [0, 5]);
    }

    #[test]
    fn its_memory_is_bounded() {
        let limiter = Limiter::new("requests", 5, Duration::from_secs(1), 10);
        for number in 0..150_000 {
            limiter.admit(Client::Player(Uuid::from_u128(number)), Instant::now()).unwrap();
        }
        assert!(limiter.paid_off_at.len() <= REMEMBERED_CLIENTS + 100);
    }
}
