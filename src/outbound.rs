//! The client for requests to other servers.

use std::time::Duration;

use ureq::config::{Config, ConfigBuilder};
use ureq::tls::{Certificate, TlsConfig};
use ureq::typestate::AgentScope;

/// Configures an HTTP client that takes any status as an answer. It follows no redirect, which would lose the method or
/// carry a secret elsewhere.
pub(crate) fn config(timeout: Duration) -> ConfigBuilder<AgentScope> {
    #[expect(deprecated, reason = "sqlx uses ring already; it lacks only post-quantum key exchange")]
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    // The system's authorities, or those in `SSL_CERT_FILE`.
    let roots = rustls_native_certs::load_native_certs().certs;
    let tls = tls.root_certs(roots.iter().map(|root| Certificate::from_der(root).to_owned()).into());
    Config::builder().tls_config(tls.build()).http_status_as_error(false).max_redirects(0).timeout_global(Some(timeout))
}
