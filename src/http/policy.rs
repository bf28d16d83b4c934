//! The operator's settings, checked: who is let in, from where, and how often.

use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, Uri, header};
use ipnet::IpNet;
use sha2::{Digest, Sha256};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tower_http::cors::{AllowOrigin, CorsLayer};

use super::Settings;
use super::limiter::Limiter;
use crate::engine::json::quoted;
use crate::service::{Error, Result};

const MIN_ADMIN_TOKEN_CHARS: usize = 16;

pub(crate) struct Policy {
    pub(super) requests: Limiter,
    pub(super) signups: Limiter,
    pub(super) cors: CorsLayer,
    pub(super) connections: Places,
    pub(super) streams: Places,
    trusted_proxies: Vec<IpNet>,
    admin_hash: Option<[u8; 32]>,
}

impl Policy {
    pub(crate) fn new(settings: &Settings) -> Result<Self, String> {
        let admin_token = settings.admin_token.as_deref();
        if admin_token.is_some_and(|token| {
            token.len() < MIN_ADMIN_TOKEN_CHARS || !token.bytes().all(|mark| mark.is_ascii_graphic())
        }) {
            return Err(format!(
                "--admin-token needs {MIN_ADMIN_TOKEN_CHARS} or more ASCII characters and no spaces; `openssl rand -hex 32` makes one"
            ));
        }
        if settings.idle_expiry < Duration::from_secs(1) {
            return Err("--idle-expiry must be a second or more, such as 90s, 12h or 30d".into());
        }
        let (rate, signups) = (settings.rate_limit, if settings.rate_limit == 0 { 0 } else { settings.signup_limit });
        Ok(Self {
            requests: Limiter::new("requests", rate, Duration::from_secs(1), rate.saturating_mul(2)),
            signups: Limiter::new("new players from this address", signups, Duration::from_secs(60), signups),
            cors: cors(&settings.cors_origins)?,
            connections: Places::new("connections", settings.max_connections),
            streams: Places::new("streams and waiting requests", settings.max_streams),
            trusted_proxies: listed(&settings.trusted_proxies).map(network).collect::<Result<_, _>>()?,
            admin_hash: admin_token.map(|token| Sha256::digest(token).into()),
        })
    }

    pub(super) fn has_admin(&self) -> bool {
        self.admin_hash.is_some()
    }

    /// Hashes are compared, so the time that this takes tells nothing about the token.
    pub(super) fn is_admin(&self, token: &str) -> bool {
        self.admin_hash.is_some_and(|hash| hash == <[u8; 32]>::from(Sha256::digest(token)))
    }

    /// The address that a request counts against: the nearest hop that is no trusted proxy.
    pub(super) fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = forwarded.flat_map(|value| value.as_bytes().rsplit(|&mark| mark == b',')).map(read_hop);
        let mut client = peer.to_canonical();
        while self.trusted_proxies.iter().any(|proxy| proxy.contains(&client))
            && let Some(Some(hop)) = hops.next()
        {
            client = hop.to_canonical();
        }
        match client {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }
    }
}

/// A bounded number of things that are open at once.
pub(super) struct Places {
    what: &'static str,
    count: usize,
    free: Arc<Semaphore>,
}

impl Places {
    fn new(what: &'static str, count: u32) -> Self {
        Self { what, count: count as usize, free: Arc::new(Semaphore::new(count as usize)) }
    }

    pub(super) fn take(&self) -> Result<OwnedSemaphorePermit> {
        self.free
            .clone()
            .try_acquire_owned()
            .map_err(|_| Error::Unavailable(format!("too many {} are open", self.what)))
    }

    pub(super) fn taken(&self) -> usize {
        self.count - self.free.available_permits()
    }
}

fn listed(values: &[String]) -> impl Iterator<Item = &str> {
    values.iter().map(|value| value.trim()).filter(|value| !value.is_empty())
}

fn read_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|with_port: std::net::SocketAddr| with_port.ip())).ok()
}

fn network(text: &str) -> Result<IpNet, String> {
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| format!("--trusted-proxy takes addresses or ranges such as 10.0.0.0/8, not {}", quoted(text)))
}

fn cors(origins: &[String]) -> Result<CorsLayer, String> {
    let origin = |text: &str| {
        let origin = text.trim_end_matches('/').to_lowercase();
        let is_bare = origin
            .parse::<Uri>()
            .is_ok_and(|url| url.scheme().is_some() && url.path_and_query().is_none_or(|rest| rest == "/"));
        let value = HeaderValue::from_str(&origin).ok().filter(|_| is_bare);
        value.ok_or_else(|| {
            format!("--cors-origin takes origins such as https://game.example, or *, not {}", quoted(text))
        })
    };
    let allowed = if listed(origins).next().is_none() || listed(origins).any(|text| matches!(text, "*" | "any")) {
        AllowOrigin::any()
    } else {
        AllowOrigin::list(listed(origins).map(origin).collect::<Result<Vec<_>, _>>()?)
    };
    let [last_event_id, request_id, next_cursor] =
        ["last-event-id", "x-request-id", "x-next-cursor"].map(HeaderName::from_static);
    Ok(CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST, Method::PATCH, Method::DELETE])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE, last_event_id, request_id.clone()])
        .expose_headers([header::LOCATION, header::RETRY_AFTER, request_id, next_cursor])
        .max_age(Duration::from_hours(2)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forwarded_addresses_count_only_from_trusted_proxies() {
        let policy =
            Policy::new(&Settings { trusted_proxies: vec!["10.0.0.0/8".into()], ..Settings::new("") }).unwrap();
        for (peer, forwarded, client) in [
            ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
            ("::ffff:10.0.0.1", "203.0.113.9, 198.51.100.7:4711, 10.0.0.2", "198.51.100.7"),
            ("10.0.0.1", "203.0.113.9, unknown", "10.0.0.1"),
            ("10.0.0.1", "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
        ] {
            let headers = HeaderMap::from_iter([("x-forwarded-for".parse().unwrap(), forwarded.parse().unwrap())]);
            assert_eq!(policy.client_address(peer.parse().unwrap(), &headers).to_string(), client);
        }
    }
}
