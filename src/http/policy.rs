//! The operator's settings, checked: who is let in, and from where.

use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use axum::http::{HeaderMap, HeaderValue};
use ipnet::IpNet;
use sha2::{Digest, Sha256};
use tower_http::cors::CorsLayer;

use super::{Settings, cors};
use crate::engine::text::quoted;

const MIN_TOKEN_CHARS: usize = 16;

pub(crate) struct Policy {
    pub(super) cors: CorsLayer,
    pub(super) named_origins: Vec<HeaderValue>,
    pub(super) keep_alive: Duration,
    trusted_proxies: Vec<IpNet>,
    pub(super) admin_token: FixedToken,
    pub(super) metrics_token: FixedToken,
    pub(super) public_metrics: bool,
}

/// The hash of a token that the operator may have given.
pub(super) struct FixedToken(Option<[u8; 32]>);

impl FixedToken {
    fn new(flag: &str, token: Option<&str>) -> Result<Self, String> {
        if token
            .is_some_and(|token| token.len() < MIN_TOKEN_CHARS || !token.bytes().all(|mark| mark.is_ascii_graphic()))
        {
            return Err(format!(
                "{flag} needs {MIN_TOKEN_CHARS} or more ASCII characters and no spaces; `openssl rand -hex 32` makes one"
            ));
        }
        Ok(Self(token.map(|token| Sha256::digest(token).into())))
    }

    pub(super) fn is_given(&self) -> bool {
        self.0.is_some()
    }

    /// Whether `token` is the operator's. Hashes are compared, so the time that this takes tells nothing about it.
    pub(super) fn is(&self, token: &str) -> bool {
        self.0.is_some_and(|hash| hash == <[u8; 32]>::from(Sha256::digest(token)))
    }
}

impl Policy {
    pub(crate) fn new(settings: &Settings) -> Result<Self, String> {
        if settings.idle_expiry < Duration::from_secs(1) {
            return Err("--idle-expiry must be a second or more, such as 90s, 12h or 30d".into());
        }
        if settings.keep_unranked.is_some_and(|time| time < Duration::from_secs(1)) {
            return Err(
                "--keep-unranked must be a second or more, such as 30d; leave it out to keep games for ever".into()
            );
        }
        if settings.keep_alive < Duration::from_secs(1) || settings.keep_alive > Duration::from_hours(24) {
            return Err("--keep-alive must be from a second to a day, such as 75s or 11m".into());
        }
        let origins: Vec<_> = listed(&settings.cors_origins).collect();
        Ok(Self {
            cors: cors::layer(&origins)?,
            named_origins: cors::named(&origins),
            keep_alive: settings.keep_alive,
            trusted_proxies: listed(&settings.trusted_proxies).map(network).collect::<Result<_, _>>()?,
            admin_token: FixedToken::new("--admin-token", settings.admin_token.as_deref())?,
            metrics_token: FixedToken::new("--metrics-token", settings.metrics_token.as_deref())?,
            public_metrics: settings.public_metrics,
        })
    }

    fn is_proxy(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|proxy| proxy.contains(&address))
    }

    /// The address that a connection counts against; none for a trusted proxy, which speaks for many.
    pub(super) fn connection_address(&self, peer: IpAddr) -> Option<IpAddr> {
        (!self.is_proxy(peer.to_canonical())).then(|| self.client_address(peer, &HeaderMap::new()))
    }

    /// The address that a request counts against: the nearest hop that is no trusted proxy.
    pub(super) fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = forwarded.flat_map(|value| value.as_bytes().rsplit(|&mark| mark == b',')).map(read_hop);
        let mut client = peer.to_canonical();
        while self.is_proxy(client)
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
