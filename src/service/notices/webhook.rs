//! The operator's webhook, whose requests follow the Standard Webhooks specification.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use serde_json::Value;
use ureq::http::{Request, Uri, header};
use url::Url;

use super::delivery::{Attempt, Channel};
use super::sending::Sender;
use crate::engine::Timestamp;
use crate::model::Player;
use crate::service::keyed_hash::keyed_hash;
use crate::service::{Result, Viewer};
use crate::store::{Notice, Store};

const FEWEST_KEY_BYTES: usize = 24;

pub(crate) struct Webhook {
    url: Uri,
    key: Vec<u8>,
    sender: Sender,
}

impl Webhook {
    /// Reads the operator's settings. An error repeats neither, since a URL may hold a secret too.
    pub(crate) fn new(url: &str, secret: Option<&str>) -> Result<Self, String> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url: Uri =
            url.and_then(|url| url.as_str().parse().ok()).ok_or("--webhook-url takes an http:// or https:// URL")?;
        let cure = r#"make one with `echo "whsec_$(openssl rand -base64 32)"`"#;
        let secret = secret.ok_or_else(|| format!("--webhook-url needs --webhook-secret; {cure}"))?;
        let key = secret.strip_prefix("whsec_").and_then(|key| STANDARD_NO_PAD.decode(key.trim_end_matches('=')).ok());
        let key = key.filter(|key| key.len() >= FEWEST_KEY_BYTES).ok_or_else(|| {
            format!("--webhook-secret takes whsec_ and {FEWEST_KEY_BYTES} or more bytes in base64; {cure}")
        })?;
        Ok(Self { sender: Sender::new(Self::AT_ONCE, url.scheme_str() == Some("https")), url, key })
    }
}

impl Channel for Webhook {
    const IS_PUSH: bool = false;
    const AT_ONCE: usize = 32;
    /// Enough attempts for their pauses to add up to a day.
    const MOST_ATTEMPTS: u32 = 19;

    async fn send(&self, notice: &Notice, mut event: Value, store: &Store, now: Timestamp) -> Result<Attempt> {
        if let Some(Value::Array(seats)) = event.pointer_mut("/data/players") {
            add_names(seats, store).await?;
        }
        let (id, seconds, body) = (notice.id.to_string(), now.0 / 1000, event.to_string());
        let signature = STANDARD.encode(keyed_hash(&self.key, &format!("{id}.{seconds}.{body}")));
        let request = Request::post(&self.url)
            .header(header::CONTENT_TYPE, "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", seconds)
            .header("webhook-signature", format!("v1,{signature}"))
            .body(body.into_bytes())
            .expect("these headers are plain text");
        Ok(match self.sender.send(request).await {
            Ok(status) if !status.is_success() => Err(format!("the receiver answered {status}")),
            sent => sent.map(drop),
        })
    }
}

/// Gives each seat the `name` and `bot` that a stranger would see at this moment.
async fn add_names(seats: &mut [Value], store: &Store) -> Result<()> {
    let mut server_bots = 0;
    for seat in seats {
        let (name, bot) = match seat["id"].as_str().and_then(|id| id.parse().ok()) {
            Some(id) => match store.player(id).await? {
                Some(player) => (Viewer::Anyone.name_of(&player).into(), player.bot),
                None => (Player::DELETED_NAME.into(), false),
            },
            None => {
                server_bots += 1;
                (format!("bot {server_bots}"), true)
            }
        };
        (seat["name"], seat["bot"]) = (name.into(), bot.into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::super::delivery::pause_after;
    use super::*;

    #[test]
    fn the_pauses_start_at_five_seconds_and_add_up_to_a_day() {
        let pauses: Vec<_> = (1..Webhook::MOST_ATTEMPTS).map(pause_after).collect();
        assert!(pauses[0] == Duration::from_secs(5) && pauses.is_sorted());
        assert!((24..26).contains(&(pauses.iter().sum::<Duration>().as_secs() / 3600)));
    }
}
