//! The client for requests to other servers.

use std::time::Duration;

use ureq::config::{Config, ConfigBuilder};
use ureq::tls::TlsConfig;
use ureq::typestate::AgentScope;

/// It follows no redirect, which would lose the method or carry a secret elsewhere, and takes any status as an answer.
pub(crate) fn config(timeout: Duration) -> ConfigBuilder<AgentScope> {
    #[expect(deprecated, reason = "sqlx uses ring already; it lacks only post-quantum key exchange")]
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    Config::builder().tls_config(tls.build()).http_status_as_error(false).max_redirects(0).timeout_global(Some(timeout))
}
