//! Every bound on what requests may use, and each client's share of it.
//!
//! A request runs under a [`Meter`], which holds its permits until its last byte is sent. Code that is
//! about to use much calls [`reserve`], [`permit`] or [`spend`], which find the meter of the running request.

mod account;
mod cancel_safe;
pub(super) mod costs;
mod meter;
mod searches;
#[cfg(test)]
mod tests;
mod workers;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

pub(super) use cancel_safe::cancel_safe;
pub(crate) use meter::{
    Meter, charge, charge_bytes, check_debt, end_read, permit, refund, reserve, reserve_anew, spend,
};
pub(super) use meter::{charge_players, charge_work, client_key, current, permits, wait_for_permit};
pub(super) use searches::search;

use super::{Error, Result};
use crate::engine::PlayerId;
use account::{Account, Accounts, Rate};
use workers::Workers;

/// A request that needs no more is bounded by its connection alone, and stays on the threads that serve requests.
pub(crate) const SMALL_REQUEST_BYTES: usize = 32 << 10;
const MEMORY_BYTES: usize = 256 << 20;
const WRITES: usize = 8192;
const READS: usize = 1024;
/// Far under a quarter, since the database has few connections for them.
const READS_PER_CLIENT: usize = 4;
const QUEUED_SEARCHES_PER_THREAD: usize = 8;

/// What the operator can set.
#[derive(Clone, Copy)]
pub(crate) struct LimitSettings {
    /// Requests a second for one client. 0 lifts every rate and every share.
    pub(crate) rate_limit: u32,
    pub(crate) signup_limit: u32,
    pub(crate) max_connections: u32,
    pub(crate) max_connections_per_address: u32,
    pub(crate) max_streams: u32,
}

impl LimitSettings {
    /// For work that serves no clients.
    pub(crate) const OFFLINE: Self =
        Self { rate_limit: 0, signup_limit: 0, max_connections: 0, max_connections_per_address: 0, max_streams: 0 };
}

/// Whom a share and a rate belong to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Client {
    Player(PlayerId),
    Address(IpAddr),
    /// The server's own timers.
    Timers,
}

/// Something of which only so much is in use at once.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Resource {
    Connections,
    /// Event streams and waiting requests.
    Streams,
    /// The bytes of requests that are not small.
    Memory,
    /// Writes to games, from their wait for the game's lock to their commit.
    Writes,
    /// Requests that only read, until their response is ready.
    Reads,
    /// The threads on which requests that are not small run.
    Workers,
    /// Searches that run or wait.
    Searches,
    SearchThreads,
}

impl Resource {
    const ALL: [Self; 8] = [
        Self::Connections,
        Self::Streams,
        Self::Memory,
        Self::Writes,
        Self::Reads,
        Self::Workers,
        Self::Searches,
        Self::SearchThreads,
    ];

    /// Completes "too many".
    fn excess(self) -> &'static str {
        match self {
            Self::Connections => "connections are open",
            Self::Streams => "streams and waiting requests are open",
            Self::Memory | Self::Workers => "large requests are under way",
            Self::Writes => "writes are waiting",
            Self::Reads => "reads are waiting",
            Self::Searches | Self::SearchThreads => "searches are waiting",
        }
    }

    fn past_share(self) -> Error {
        Error::RateLimited { cause: format!("too many of your {}", self.excess()), retry_after: 1 }
    }

    fn past_bound(self) -> Error {
        Error::Unavailable(format!("too many {}", self.excess()))
    }
}

struct Bound {
    total: usize,
    /// The most that one client holds.
    share: usize,
    free: Semaphore,
}

impl Bound {
    fn of(resource: Resource, settings: &LimitSettings) -> Self {
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        let search_threads = cores.clamp(2, 8);
        let (total, share_cap) = match resource {
            Resource::Connections => (settings.max_connections as usize, settings.max_connections_per_address as usize),
            Resource::Streams => (settings.max_streams as usize, usize::MAX),
            Resource::Memory => (MEMORY_BYTES, usize::MAX),
            Resource::Writes => (WRITES, usize::MAX),
            Resource::Reads => (READS, READS_PER_CLIENT),
            Resource::Workers => (cores.clamp(4, 16), usize::MAX),
            Resource::Searches => (search_threads * QUEUED_SEARCHES_PER_THREAD, usize::MAX),
            Resource::SearchThreads => (search_threads, usize::MAX),
        };
        Self { total, share: (total / 4).min(share_cap).max(1), free: Semaphore::new(total) }
    }
}

pub(crate) struct Limits {
    /// By [`Resource`].
    bounds: [Bound; Resource::ALL.len()],
    requests: Rate,
    signups: Rate,
    /// `None` if rates and shares are lifted.
    accounts: Option<Accounts>,
    workers: Workers,
}

impl Limits {
    pub(crate) fn new(settings: LimitSettings) -> Arc<Self> {
        let bounds = Resource::ALL.map(|resource| Bound::of(resource, &settings));
        let [second, minute] = [1, 60].map(Duration::from_secs);
        Arc::new(Self {
            requests: Rate::new("requests", settings.rate_limit, second, 2 * second),
            signups: Rate::new("new players from this address", settings.signup_limit, minute, minute),
            accounts: (settings.rate_limit > 0).then(Accounts::new),
            workers: Workers::new(bounds[Resource::Workers as usize].total),
            bounds,
        })
    }

    /// The meter of a request by `client`, or with `None` by someone who has no rate and no share.
    pub(crate) fn meter(self: &Arc<Self>, client: Option<Client>) -> Arc<Meter> {
        Meter::new(self.holder(client))
    }

    /// A connection from `address`, or with `None` from a trusted proxy.
    pub(crate) fn admit_connection(self: &Arc<Self>, address: Option<IpAddr>) -> Result<Permit> {
        self.holder(address.map(Client::Address)).take(Resource::Connections, 1)
    }

    pub(crate) fn admit_signup(&self, address: IpAddr) -> Result<()> {
        let account = self.account(Client::Address(address));
        account.map_or(Ok(()), |account| account.signups.admit(&self.signups, Instant::now()))
    }

    pub(crate) fn in_use(&self, resource: Resource) -> usize {
        self.bound(resource).total - self.bound(resource).free.available_permits()
    }

    fn bound(&self, resource: Resource) -> &Bound {
        &self.bounds[resource as usize]
    }

    fn account(&self, client: Client) -> Option<Arc<Account>> {
        Some(self.accounts.as_ref()?.of(client, || self.bounds.each_ref().map(|bound| bound.share)))
    }

    fn holder(self: &Arc<Self>, client: Option<Client>) -> Holder {
        Holder { limits: self.clone(), account: client.and_then(|client| self.account(client)) }
    }
}

/// Someone who takes permits: from their own share if they have one, and from the whole.
#[derive(Clone)]
struct Holder {
    limits: Arc<Limits>,
    account: Option<Arc<Account>>,
}

impl Holder {
    fn share(&self, resource: Resource) -> Option<&Semaphore> {
        Some(&self.account.as_ref()?.shares[resource as usize])
    }

    fn take(&self, resource: Resource, amount: usize) -> Result<Permit> {
        let mut permit = Permit { holder: self.clone(), resource, amount: 0 };
        permit.resize(amount)?;
        Ok(permit)
    }

    /// Queues behind the client's own requests first, so that those do not queue ahead of other clients'.
    async fn wait_for(&self, resource: Resource) -> Permit {
        let own = match self.share(resource) {
            Some(share) => share.acquire().await.ok(),
            None => None,
        };
        let common = self.limits.bound(resource).free.acquire().await.ok();
        own.into_iter().chain(common).for_each(|taken| taken.forget());
        Permit { holder: self.clone(), resource, amount: 1 }
    }

    /// The same, for no longer than `timeout`.
    async fn wait_at_most(&self, resource: Resource, timeout: Duration) -> Result<Permit> {
        if let Ok(permit) = self.take(resource, 1) {
            return Ok(permit);
        }
        tokio::time::timeout(timeout, self.wait_for(resource)).await.or_else(|_| self.take(resource, 1))
    }
}

/// An amount of a resource, which is free again once this is dropped.
pub(crate) struct Permit {
    holder: Holder,
    resource: Resource,
    amount: usize,
}

impl Permit {
    /// Takes more or gives some back. After a refusal the amount is as before.
    fn resize(&mut self, amount: usize) -> Result<()> {
        let resource = self.resource;
        let (share, whole) = (self.holder.share(resource), &self.holder.limits.bound(resource).free);
        if amount > self.amount {
            let more = (amount - self.amount) as u32;
            let own = share.map(|share| share.try_acquire_many(more)).transpose().map_err(|_| resource.past_share())?;
            let common = whole.try_acquire_many(more).map_err(|_| resource.past_bound())?;
            own.into_iter().chain([common]).for_each(|taken| taken.forget());
        } else {
            share.into_iter().chain([whole]).for_each(|free| free.add_permits(self.amount - amount));
        }
        self.amount = amount;
        Ok(())
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let _ = self.resize(0);
    }
}
