//! Web Push: browsers' subscriptions, and messages that are encrypted (RFC 8291) and signed (RFC 8292) for them.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use ureq::http::{Request, StatusCode, header};
use url::Url;
use utoipa::ToSchema;
use web_push_native::p256::PublicKey;
use web_push_native::p256::ecdsa::signature::Signer;
use web_push_native::p256::ecdsa::{Signature, SigningKey};

use super::delivery::{Attempt, Channel, Delivery};
use super::push_hosts::PushHosts;
use super::sending::Sender;
use crate::engine::{PlayerId, SessionId, Timestamp};
use crate::model::{PlayerChange, SessionChange, Subscription};
use crate::service::keyed_hash::keyed_hash;
use crate::service::kinds::Kinds;
use crate::service::{Code, Error, Result};
use crate::store::{Notice, Store, StoreError, Write};

/// How long a push service keeps a message for a browser that is away.
const KEPT_FOR: Duration = Duration::from_hours(7 * 24);
/// How long a request's signature is good. Push services refuse more than a day.
const SIGNED_FOR: Duration = Duration::from_hours(12);
const MOST_SITE_BYTES: usize = 300;

/// The keys of a browser's subscription, in base64url.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BrowserKeys {
    /// The browser's public key, a point on the curve P-256.
    p256dh: String,
    /// The browser's secret of 16 bytes.
    auth: String,
}

pub(crate) struct Push {
    hosts: PushHosts,
    kinds: Arc<Kinds>,
    sender: Sender,
}

impl Delivery<Push> {
    /// The public half of the server's key, with which a browser subscribes.
    pub(crate) async fn public_key(&self) -> Result<String> {
        Ok(public_half(&server_key(&self.store).await?))
    }

    /// The address of a session's subscription, if it has one.
    pub(crate) async fn endpoint(&self, player: PlayerId, session: SessionId) -> Result<Option<String>> {
        let subscriptions = self.store.subscriptions(player).await?;
        Ok(subscriptions.into_iter().find(|own| own.session == session).map(|own| own.endpoint))
    }

    /// Subscribes a session, whose browser has reached the server at `site`.
    pub(crate) async fn subscribe(
        &self,
        (player, session): (PlayerId, SessionId),
        endpoint: &str,
        keys: &BrowserKeys,
        site: &Url,
    ) -> Result<()> {
        let endpoint = self.channel.hosts.check(endpoint).map_err(Error::invalid)?.into();
        let decode = |text: &str| URL_SAFE_NO_PAD.decode(text.trim_end_matches('=')).ok();
        let public_key = decode(&keys.p256dh).filter(|key| PublicKey::from_sec1_bytes(key).is_ok());
        let public_key =
            public_key.ok_or_else(|| Error::invalid("keys.p256dh must be a P-256 public key in base64url"))?;
        let auth = decode(&keys.auth).and_then(|auth| auth.try_into().ok());
        let auth = auth.ok_or_else(|| Error::invalid("keys.auth must be 16 bytes in base64url"))?;
        let site = site.origin().ascii_serialization();
        if site.len() > MOST_SITE_BYTES {
            return Err(Code::BadRequest.with("the Host header is too long"));
        }
        let new = Subscription { session, endpoint, public_key, auth, site, created_at: self.clock.now() };
        change(&self.store, player, SessionChange::Subscribe(Box::new(new))).await
    }

    pub(crate) async fn unsubscribe(&self, player: PlayerId, session: SessionId) -> Result<()> {
        change(&self.store, player, SessionChange::Unsubscribe(session, None)).await
    }
}

impl Push {
    pub(super) fn new(hosts: PushHosts, kinds: Arc<Kinds>) -> Self {
        Self { hosts, kinds, sender: Sender::new(Self::AT_ONCE, true) }
    }

    /// Sends a message to one browser. A host that is no longer allowed counts as gone.
    async fn send_to(
        &self,
        to: &Subscription,
        message: &Value,
        key: &SigningKey,
        now: Timestamp,
    ) -> Result<StatusCode, String> {
        let Ok(url) = self.hosts.check(&to.endpoint) else { return Ok(StatusCode::GONE) };
        let browser = PublicKey::from_sec1_bytes(&to.public_key).map_err(|error| error.to_string())?;
        let body = web_push_native::encrypt(message.to_string().into(), &browser, &to.auth.into());
        let request = Request::post(url.as_str())
            .header(header::AUTHORIZATION, authorization(key, &url, &to.site, now))
            .header(header::CONTENT_ENCODING, "aes128gcm")
            .header(header::CONTENT_TYPE, "application/octet-stream")
            .header("ttl", KEPT_FOR.as_secs())
            .header("topic", topic(message, to))
            .body(body.map_err(|error| error.to_string())?);
        self.sender.send(request.map_err(|error| error.to_string())?).await
    }
}

impl Channel for Push {
    const IS_PUSH: bool = true;
    const AT_ONCE: usize = 16;
    /// Enough attempts for half an hour, after which a message is likely to be out of date.
    const MOST_ATTEMPTS: u32 = 6;

    /// Sends a notice to all of its player's browsers. It is tried again only if none has got it, so that none gets it
    /// over and over.
    async fn send(&self, notice: &Notice, mut message: Value, store: &Store, now: Timestamp) -> Result<Attempt> {
        let player = notice.player.unwrap_or_default();
        let (subscriptions, key) = (store.subscriptions(player).await?, server_key(store).await?);
        let kind = self.kinds.find_played(message["kind"].as_str().unwrap_or_default()).await;
        message["title"] = kind.map_or_else(|_| message["kind"].clone(), |kind| kind.about().name.into());
        let answers = join_all(subscriptions.iter().map(|to| self.send_to(to, &message, &key, now))).await;
        let (mut has_arrived, mut attempt) = (false, Ok(()));
        for (to, answer) in subscriptions.into_iter().zip(answers) {
            match answer {
                Ok(status) if status.is_success() => has_arrived = true,
                Ok(StatusCode::NOT_FOUND | StatusCode::GONE) => {
                    change(store, player, SessionChange::Unsubscribe(to.session, Some(to.endpoint))).await?;
                }
                Ok(status) => attempt = Err(format!("the push service answered {status}")),
                Err(cause) => attempt = Err(cause),
            }
        }
        Ok(if has_arrived { Ok(()) } else { attempt })
    }
}

async fn change(store: &Store, player: PlayerId, change: SessionChange) -> Result<()> {
    match store.write(Write::Player(player, PlayerChange::Session(change))).await {
        Err(StoreError::Missing) => Err(Error::UnknownToken),
        stored => Ok(stored?),
    }
}

/// The server's VAPID key. It is read for each use, since a copy into this database replaces it.
async fn server_key(store: &Store) -> Result<SigningKey> {
    let key = SigningKey::from_slice(&store.secret("push_key").await?);
    key.map_err(|_| Error::Internal("the key for push messages is damaged".into()))
}

fn public_half(key: &SigningKey) -> String {
    URL_SAFE_NO_PAD.encode(key.verifying_key().to_encoded_point(false))
}

/// The header by which a push service knows that the request comes from the server that its browser subscribed to.
fn authorization(key: &SigningKey, endpoint: &Url, site: &str, now: Timestamp) -> String {
    let claims =
        json!({"aud": endpoint.origin().ascii_serialization(), "exp": (now + SIGNED_FOR).0 / 1000, "sub": site});
    let signed =
        [json!({"typ": "JWT", "alg": "ES256"}), claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let signature: Signature = key.sign(signed.as_bytes());
    format!("vapid t={signed}.{}, k={}", URL_SAFE_NO_PAD.encode(signature.to_bytes()), public_half(key))
}

/// The label under which a game's later message replaces one that still waits at the push service. It is a keyed hash,
/// since that service must not learn the game.
fn topic(message: &Value, to: &Subscription) -> String {
    hex::encode(&keyed_hash(&to.auth, &message["game"].to_string())[..16])
}
