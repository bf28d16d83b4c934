//! One request to a webhook's receiver or a push service, with bounds on its time and on what is read of the answer.

use std::io::Read;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::sync::oneshot;
use ureq::Agent;
use ureq::http::{Request, StatusCode};

use crate::outbound;
use crate::priority::{Priority, lower_priority};

pub(super) const TIMEOUT: Duration = Duration::from_secs(10);
/// How much of an answer's body is read, so that a short one leaves its connection fit for the next request.
const MOST_READ: u64 = 4096;

pub(super) struct Sender {
    /// The client, which is made when it is first needed, since that reads the system's certificates.
    agent: Arc<OnceLock<Agent>>,
    connections: usize,
    uses_proxy: bool,
}

impl Sender {
    pub(super) fn new(connections: usize, uses_proxy: bool) -> Self {
        Self { agent: Arc::default(), connections, uses_proxy }
    }

    /// Sends a request, and gives the answer's status. Its thread is not the runtime's, whose end would wait for it.
    pub(super) async fn send(&self, request: Request<Vec<u8>>) -> Result<StatusCode, String> {
        let (agent, connections, uses_proxy) = (self.agent.clone(), self.connections, self.uses_proxy);
        let (answer, answered) = oneshot::channel();
        let exchange = move || {
            lower_priority(Priority::Reduced);
            let agent = agent.get_or_init(|| {
                let config = outbound::config(TIMEOUT).user_agent("turnkeep");
                let config = config.max_idle_connections(connections).max_idle_connections_per_host(connections);
                if uses_proxy { config } else { config.proxy(None) }.build().into()
            });
            let status = agent.run(request).map(|mut response| {
                let _ = std::io::copy(&mut response.body_mut().as_reader().take(MOST_READ), &mut std::io::sink());
                response.status()
            });
            let _ = answer.send(status.map_err(|error| error.to_string()));
        };
        std::thread::Builder::new().name("notice".into()).spawn(exchange).map_err(|error| error.to_string())?;
        answered.await.map_err(|_| "the request panicked")?
    }
}
