//! One request's use of the limits: its memory, the thread that it runs on, and its cost.
//!
//! A cost is a time that the client owes: that of the work itself, or a price for bytes and moves.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::runtime::Handle;

use super::{Client, Holder, Permit, Resource, Result, SMALL_REQUEST_BYTES, catching_panics};
use crate::engine::PlayerId;

const BYTES_PER_SECOND: f64 = (32 << 20) as f64;
/// The working time that a request's price covers. Only more than this is charged.
const ORDINARY_WORK: Duration = Duration::from_micros(500);
/// The most time that one read is charged. A longer one has more likely met a database that is away.
const HIGHEST_READ_COST: Duration = Duration::from_millis(500);
const LONGEST_WAIT_TO_READ: Duration = Duration::from_secs(5);
/// How long a download waits for memory before it begins. Once begun, it waits for as long as it takes.
const LONGEST_WAIT_FOR_MEMORY: Duration = Duration::from_secs(30);
/// The pause between a download's tries for memory. It does not queue, which would refuse everyone behind it.
const MEMORY_RETRY_PAUSE: Duration = Duration::from_millis(50);

tokio::task_local! {
    static CURRENT: Arc<Meter>;
}

pub(crate) struct Meter {
    pub(super) holder: Holder,
    memory: Mutex<Memory>,
    /// Whether the request has reserved so much memory that it must move to a worker thread.
    needs_worker: AtomicBool,
    has_moved_to_worker: AtomicBool,
    /// The permit that a read-only request holds while it runs, and when it took that.
    reading: Mutex<Option<(Permit, Instant)>>,
}

#[derive(Default)]
struct Memory {
    reserved: usize,
    /// The permits for the reserved memory. A small request needs none.
    permits: Vec<Permit>,
    is_for_read: bool,
    waits: bool,
    /// The permit of a download that has had to wait before it began, and since when.
    first_wait: Option<(Permit, Instant)>,
}

impl Meter {
    pub(super) fn new(holder: Holder) -> Arc<Self> {
        Arc::new(Self {
            holder,
            memory: Mutex::default(),
            needs_worker: false.into(),
            has_moved_to_worker: false.into(),
            reading: Mutex::default(),
        })
    }

    /// Counts one request against the client's rate.
    pub(crate) fn admit(&self) -> Result<()> {
        let Holder { limits, account: Some(account), .. } = &self.holder else { return Ok(()) };
        account.requests.admit(&limits.requests, Instant::now())
    }

    /// Waits for a permit to read. All the time that it is held is charged, which covers the database's work too.
    pub(crate) async fn begin_read(&self) -> Result<()> {
        let permit = self.holder.wait_at_most(Resource::Reads, LONGEST_WAIT_TO_READ).await?;
        // The reads that it waited for may have used up the credit.
        self.spend(Duration::ZERO)?;
        self.memory.lock().is_for_read = true;
        *self.reading.lock() = Some((permit, Instant::now()));
        Ok(())
    }

    pub(crate) fn end_read(&self) {
        if let Some((_permit, since)) = self.reading.lock().take() {
            self.charge_work(since.elapsed().min(HIGHEST_READ_COST));
        }
    }

    /// Runs `work` under this meter, and turns a panic into an error. It starts in the caller's task, and moves
    /// to a worker once it has reserved more than a small request may.
    pub(crate) fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl Future<Output = T> + Send + 'static,
    ) -> impl Future<Output = Result<T>> {
        // An `async fn` would keep room for `work` beside the box.
        self.run_boxed(Box::pin(CURRENT.scope(self.clone(), catching_panics(work))))
    }

    async fn run_boxed<T: Send + 'static>(
        self: &Arc<Self>,
        mut work: Pin<Box<impl Future<Output = Result<T>> + Send + 'static>>,
    ) -> Result<T> {
        let while_small = poll_fn(|context| {
            if !self.needs_worker.load(Relaxed)
                && let Poll::Ready(output) = self.poll_charged(work.as_mut(), context)
            {
                return Poll::Ready(Some(output));
            }
            if self.needs_worker.load(Relaxed) { Poll::Ready(None) } else { Poll::Pending }
        });
        match while_small.await {
            Some(output) => output,
            None => {
                self.has_moved_to_worker.store(true, Relaxed);
                self.holder.limits.workers.run(self.clone().run_in_turns(work, Handle::current())).await?
            }
        }
    }

    /// Runs `work` on a worker thread, and holds that thread's permit only while `work` is polled.
    async fn run_in_turns<F: Future>(self: Arc<Self>, mut work: Pin<Box<F>>, main_runtime: Handle) -> F::Output {
        loop {
            let permit = self.holder.wait_for(Resource::Workers).await;
            let poll_once = poll_fn(|context| {
                // Sockets and tasks that it opens may serve other requests, so they must not get a low priority.
                let _entered = main_runtime.enter();
                Poll::Ready(self.poll_charged(work.as_mut(), context))
            });
            if let Poll::Ready(output) = poll_once.await {
                return output;
            }
            drop(permit);
            futures_util::pending!();
        }
    }

    fn poll_charged<F: Future>(&self, work: Pin<&mut F>, context: &mut Context) -> Poll<F::Output> {
        let started = (self.holder.account.is_some() && self.reading.lock().is_none()).then(Instant::now);
        let poll = work.poll(context);
        started.inspect(|started| self.charge_work(started.elapsed()));
        poll
    }

    /// Changes the request's reserved memory to exactly `bytes`.
    pub(crate) fn keep_only(&self, bytes: usize) -> Result<()> {
        self.resize(&mut self.memory.lock(), bytes)
    }

    fn resize(&self, memory: &mut Memory, bytes: usize) -> Result<()> {
        let resources: &[_] = match (bytes <= SMALL_REQUEST_BYTES, memory.is_for_read) {
            (true, _) => &[],
            (false, true) => &[Resource::Memory],
            (false, false) => &[Resource::WriteMemory, Resource::Memory],
        };
        memory.permits.truncate(resources.len());
        for (index, &resource) in resources.iter().enumerate() {
            // Capped, so that any request can run at least alone.
            let amount = bytes.min(self.holder.limits.bound(resources[0]).share);
            match memory.permits.get_mut(index) {
                Some(permit) => permit.resize(amount)?,
                None => memory.permits.push(self.holder.take(resource, amount)?),
            }
        }
        memory.reserved = bytes;
        Ok(())
    }

    /// Whether a download may go on waiting for memory. It gives up its read permit, which pages would queue for.
    fn may_wait(&self, memory: &mut Memory) -> bool {
        if self.reading.lock().is_some() {
            let Ok(permit) = self.holder.take(Resource::Downloads, 1) else { return false };
            memory.first_wait = Some((permit, Instant::now()));
            self.end_read();
        }
        memory.first_wait.as_ref().is_none_or(|(_, since)| since.elapsed() < LONGEST_WAIT_FOR_MEMORY)
    }

    /// Charges for bytes that are read or sent, and says how long a stream should pause before it sends more.
    pub(crate) fn charge_bytes(&self, bytes: usize, is_stream: bool) -> Duration {
        let cost = Duration::from_secs_f64(bytes as f64 / BYTES_PER_SECOND);
        // An address's debt refuses nothing, but slows the streams of all its guests together.
        let debts =
            [self.holder.account.as_ref(), self.holder.guests.as_ref().filter(|_| is_stream)].into_iter().flatten();
        let owed = debts.map(|account| account.requests.charge(cost, Instant::now())).max().unwrap_or_default();
        // Half of the credit is left for the client's other requests.
        owed.saturating_sub(self.holder.limits.requests.credit / 2)
    }

    fn charge_work(&self, time: Duration) {
        if let Some(account) = self.holder.account.as_ref().filter(|_| time > ORDINARY_WORK) {
            account.requests.charge(time - ORDINARY_WORK, Instant::now());
        }
    }

    fn spend(&self, cost: Duration) -> Result<()> {
        let Holder { limits, account: Some(account), .. } = &self.holder else { return Ok(()) };
        account.requests.spend(&limits.requests, cost, Instant::now())
    }

    fn price_of(&self, requests: usize) -> Duration {
        self.holder.limits.requests.price * requests as u32
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        // A client who hangs up pays too.
        self.end_read();
    }
}

/// The meter of the running request. The commands that serve nobody have none, and so no limits.
pub(crate) fn current() -> Option<Arc<Meter>> {
    CURRENT.try_with(Arc::clone).ok()
}

/// Adds `bytes` to the memory of the running request, and moves a request that is then large to a worker thread.
/// Call it before the memory is used. Work grows with memory, so all that follows the call leaves the request threads.
pub(crate) async fn reserve_and_offload(bytes: usize) -> Result<()> {
    let add = |meter: &Arc<Meter>| {
        let mut memory = meter.memory.lock();
        let total = memory.reserved.saturating_add(bytes);
        meter.needs_worker.fetch_or(total > SMALL_REQUEST_BYTES, Relaxed);
        match meter.resize(&mut memory, total) {
            Err(_) if memory.waits && meter.may_wait(&mut memory) => {
                // Two downloads that each kept a part could wait for each other for ever.
                memory.permits.clear();
                Ok(false)
            }
            resized => resized.map(|()| true),
        }
    };
    while !CURRENT.try_with(add).unwrap_or(Ok(true))? {
        Box::pin(tokio::time::sleep(MEMORY_RETRY_PAUSE)).await;
    }
    let must_move = |meter: &Arc<Meter>| meter.needs_worker.load(Relaxed) && !meter.has_moved_to_worker.load(Relaxed);
    while CURRENT.try_with(must_move).unwrap_or(false) {
        tokio::task::yield_now().await;
    }
    Ok(())
}

/// Gives back all that the running request has reserved, and reserves `bytes`. For a stream, between its items.
pub(crate) async fn reserve_anew_and_offload(bytes: usize) -> Result<()> {
    let _ = CURRENT.try_with(|meter| meter.memory.lock().reserved = 0);
    reserve_and_offload(bytes).await
}

/// Makes the running request, a download, wait for memory from here on in place of being refused it.
pub(crate) fn wait_for_memory() {
    let _ = CURRENT.try_with(|meter| meter.memory.lock().waits = true);
}

/// Takes one unit of `resource` for the running request, or refuses at once.
pub(crate) fn permit(resource: Resource) -> Result<Option<Permit>> {
    permits(resource, 1)
}

pub(crate) fn permits(resource: Resource, amount: usize) -> Result<Option<Permit>> {
    CURRENT.try_with(|meter| meter.holder.take(resource, amount)).ok().transpose()
}

pub(crate) async fn wait_for_permit(resource: Resource, timeout: Duration) -> Result<Option<Permit>> {
    let Some(meter) = current() else { return Ok(None) };
    meter.holder.wait_at_most(resource, timeout).await.map(Some)
}

/// Pays ahead for work that counts as this many more requests, however far into debt that leads. A client who
/// is past their credit already is refused.
pub(crate) fn spend(requests: usize) -> Result<()> {
    CURRENT.try_with(|meter| meter.spend(meter.price_of(requests))).unwrap_or(Ok(()))
}

/// Refuses a client who has run past their credit since this request was admitted.
pub(crate) fn check_debt() -> Result<()> {
    spend(0)
}

/// Gives the running request's client back the price of `requests` whose work was not done.
pub(crate) fn refund(requests: usize) {
    let _ = CURRENT.try_with(|meter| {
        meter.holder.account.as_ref().inspect(|account| account.requests.refund(meter.price_of(requests)));
    });
}

/// Gives up the running request's read permit before it waits, so that the wait costs nothing.
pub(crate) fn end_read() {
    let _ = CURRENT.try_with(|meter| meter.end_read());
}

/// Charges the running request for time that another thread worked for it.
pub(crate) fn charge_work(time: Duration) {
    let _ = CURRENT.try_with(|meter| meter.charge_work(time));
}

/// A number that stands for the running request's client; `None` for a client without limits.
pub(crate) fn client_key() -> Option<u64> {
    CURRENT.try_with(|meter| Some(Arc::as_ptr(meter.holder.account.as_ref()?).addr() as u64)).ok()?
}

/// Divides the cost of work that the server did by itself among the players whom it was for.
pub(crate) fn charge_players(players: &[PlayerId], time: Duration) {
    let Some(meter) = current() else { return };
    for &player in players {
        meter.holder.limits.meter(Some(Client::Player(player))).charge_work(time / players.len() as u32);
    }
}

pub(crate) fn charge_bytes(bytes: usize) {
    let _ = CURRENT.try_with(|meter| meter.charge_bytes(bytes, false));
}

/// Charges the running request's client for this many more requests, when it is too late to refuse the work.
pub(crate) fn charge(requests: usize) {
    let _ = CURRENT.try_with(|meter| {
        meter.holder.account.as_ref().map(|account| account.requests.charge(meter.price_of(requests), Instant::now()))
    });
}
