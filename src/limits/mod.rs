//! Every bound on what requests may use, and each client's share of it.
//!
//! A request runs under a [`Meter`], which holds its permits until its last byte is sent. Code that is
//! about to use much calls [`reserve_and_offload`], [`permit`] or [`spend`], which find the meter of the running request.

mod account;
mod cancel_safe;
pub(crate) mod costs;
mod error;
mod meter;
mod permit;
mod searches;
mod storage;
#[cfg(test)]
mod tests;
mod workers;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

pub(crate) use cancel_safe::cancel_safe;
pub(crate) use error::{Error, Result};
pub(crate) use meter::{
    Meter, charge, charge_bytes, charge_players, charge_work, check_debt, client_key, current, end_read, permit,
    permits, refund, reserve_and_offload, reserve_anew_and_offload, spend, wait_for_memory, wait_for_permit,
};
pub(crate) use permit::Permit;
pub(crate) use searches::search;
pub(crate) use storage::{charge_storage, refund_storage, spend_storage};

use crate::engine::PlayerId;
use account::{Account, Accounts, Rate};
use error::catching_panics;
use permit::Holder;
use workers::Workers;

/// The most memory of a small request, which needs no permit and stays on the threads that serve requests.
pub(crate) const SMALL_REQUEST_BYTES: usize = 32 << 10;
const MEMORY_BYTES: usize = 256 << 20;
const WRITES: usize = 8192;
const READS: usize = 1024;
/// The most reads at once for one client. It is small, since the database has few connections for them.
const READS_PER_CLIENT: usize = 4;
const DOWNLOADS: usize = 256;
const QUEUED_SEARCHES_PER_THREAD: usize = 32;
const SMALL_SEARCHES_PER_THREAD: usize = 4;

/// The limits that the operator can set. The default is for commands that serve no clients.
#[derive(Clone, Copy, Default)]
pub(crate) struct LimitSettings {
    /// Requests a second for one client. 0 lifts every rate and every share.
    pub(crate) rate_limit: u32,
    pub(crate) signup_limit: u32,
    pub(crate) max_connections: u32,
    pub(crate) max_connections_per_address: u32,
    pub(crate) max_streams: u32,
    /// Bytes a day for the guests of one address, or for one other player. 0 is no limit.
    pub(crate) storage_limit: u64,
}

/// Whom a rate limit, and a share of each resource, apply to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Client {
    Player(PlayerId),
    Address(IpAddr),
    /// The guests of an address and its requests without a token, all together.
    Guests(IpAddr),
    /// The server's own timers.
    Timers,
}

/// Something of which only so much is in use at once.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Resource {
    Connections,
    /// Event streams and waiting requests.
    Streams,
    /// The bytes of memory that large requests hold.
    Memory,
    /// The memory that large writes hold. It is less than all, so that some is always left for pages.
    WriteMemory,
    /// Bulk exports, and other downloads that wait for memory. Their buffers are in use meanwhile.
    Downloads,
    /// Writes to games, from their wait for the game's lock to their commit.
    Writes,
    /// Requests that only read, until their response is ready.
    Reads,
    /// The threads on which requests that are not small run.
    Workers,
    /// Searches that run or wait.
    Searches,
    SearchThreads,
    /// Extra threads on which a search first runs with little memory, while the search threads are taken.
    SmallSearchThreads,
}

impl Resource {
    const ALL: [Self; 11] = [
        Self::Connections,
        Self::Streams,
        Self::Memory,
        Self::WriteMemory,
        Self::Downloads,
        Self::Writes,
        Self::Reads,
        Self::Workers,
        Self::Searches,
        Self::SearchThreads,
        Self::SmallSearchThreads,
    ];

    /// The words that follow "too many" in a refusal for this resource.
    fn excess(self) -> &'static str {
        match self {
            Self::Connections => "connections are open",
            Self::Streams => "streams and waiting requests are open",
            Self::Memory | Self::WriteMemory | Self::Workers => "large requests are under way",
            Self::Downloads => "downloads are under way",
            Self::Writes => "writes are waiting",
            Self::Reads => "reads are waiting",
            Self::Searches | Self::SearchThreads | Self::SmallSearchThreads => "searches are waiting",
        }
    }

    fn past_share(self, whose: &str) -> Error {
        Error::RateLimited { cause: format!("too many of {whose} {}", self.excess()), retry_after: 1 }
    }

    fn past_bound(self) -> Error {
        Error::Unavailable(format!("too many {}", self.excess()))
    }
}

struct Bound {
    total: usize,
    /// The most of the resource that one client may hold.
    share: usize,
    /// The most of the resource that the guests of one address may hold together.
    guests_share: usize,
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
            Resource::WriteMemory => (MEMORY_BYTES / 8 * 7, usize::MAX),
            Resource::Downloads => (DOWNLOADS, usize::MAX),
            Resource::Writes => (WRITES, usize::MAX),
            Resource::Reads => (READS, READS_PER_CLIENT),
            Resource::Workers => (cores.clamp(4, 16), usize::MAX),
            Resource::Searches => (search_threads * QUEUED_SEARCHES_PER_THREAD, search_threads * 2),
            Resource::SearchThreads => (search_threads, usize::MAX),
            Resource::SmallSearchThreads => (search_threads * SMALL_SEARCHES_PER_THREAD, 1),
        };
        let guests_share = if let Resource::Reads = resource { 2 * READS_PER_CLIENT } else { (total / 2).max(1) };
        Self { total, share: (total / 4).min(share_cap).max(1), guests_share, free: Semaphore::new(total) }
    }
}

pub(crate) struct Limits {
    /// The bound of each [`Resource`], at its index.
    bounds: [Bound; Resource::ALL.len()],
    requests: Rate,
    signups: Rate,
    storage_limit: u64,
    /// The clients' accounts; `None` if rates and shares are lifted.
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
            storage_limit: settings.storage_limit,
            accounts: (settings.rate_limit > 0).then(Accounts::new),
            workers: Workers::new(bounds[Resource::Workers as usize].total),
            bounds,
        })
    }

    /// The meter of a request by `client`, or with `None` by someone who has no rate and no share.
    pub(crate) fn meter(self: &Arc<Self>, client: Option<Client>) -> Arc<Meter> {
        Meter::new(self.holder(client))
    }

    /// The meter of a request by a guest or without a token. Guests cost nothing to make, so their address has a share
    /// too.
    pub(crate) fn guest_meter(self: &Arc<Self>, client: Client, address: IpAddr) -> Arc<Meter> {
        Meter::new(Holder { guests: self.account(Client::Guests(address)), ..self.holder(Some(client)) })
    }

    /// Takes a permit for a connection from `address`, or with `None` from a trusted proxy.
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
        let share = |bound: &Bound| if let Client::Guests(_) = client { bound.guests_share } else { bound.share };
        Some(self.accounts.as_ref()?.of(client, || self.bounds.each_ref().map(share)))
    }

    fn holder(self: &Arc<Self>, client: Option<Client>) -> Holder {
        Holder { limits: self.clone(), account: client.and_then(|client| self.account(client)), guests: None }
    }
}
