//! `turnkeep healthcheck`: asks a server whether it is ready.

use std::time::Duration;

use super::CliResult;
use super::listening::{Bind, reachable};

const TIMEOUT: Duration = Duration::from_secs(4);

pub(super) async fn run(bind: &Bind) -> CliResult {
    let host = reachable(bind.address().await?);
    // A container's `HTTP_PROXY` is for other hosts.
    let agent = crate::outbound::config(TIMEOUT).proxy(None).build().new_agent();
    let mut answer = agent.get(format!("http://{host}/readyz")).call().map_err(|error| match error {
        ureq::Error::Timeout(_) => format!("{host} does not answer"),
        error => format!("cannot reach {host}: {error}"),
    })?;
    if !answer.status().is_success() {
        return Err(format!("{host} is not ready: {}", answer.body_mut().read_to_string()?.trim()).into());
    }
    say!("{host} is ready");
    Ok(())
}
