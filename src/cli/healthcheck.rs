//! `turnkeep healthcheck`: asks a server whether it is ready.

use std::time::Duration;

use super::CliResult;
use super::client::Client;
use super::serve::{Bind, reachable};

const TIMEOUT: Duration = Duration::from_secs(4);

pub(super) async fn run(bind: &Bind) -> CliResult {
    let host = reachable(bind.address().await?).to_string();
    let ask = async { Client::connect(&host).await?.send("/readyz", None, None).await };
    let (status, body) = tokio::time::timeout(TIMEOUT, ask).await.map_err(|_| format!("{host} does not answer"))??;
    if !status.is_success() {
        return Err(format!("{host} is not ready: {}", String::from_utf8_lossy(&body).trim()).into());
    }
    say!("{host} is ready");
    Ok(())
}
