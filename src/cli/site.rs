//! The flags of `turnkeep serve` for accounts, retention and the site's own looks. An empty value is no value.

use std::path::Path;

use clap::ValueEnum;

use super::CliResult;
use super::values::{given, read, read_secret, size, time};
use crate::engine::text::quoted;
use crate::{Assists, Settings, Signups};

#[derive(clap::Args)]
pub(super) struct SiteFlags {
    /// Who can become a player: open, signed-in or closed [default: open]
    #[arg(long, env = "TURNKEEP_SIGNUPS", value_name = "WHO")]
    signups: Option<String>,
    /// An OpenID Connect provider, which adds "Sign in" to the pages
    #[arg(long, env = "TURNKEEP_OIDC_ISSUER", value_name = "URL")]
    oidc_issuer: Option<String>,
    /// This server's client id at the OpenID Connect provider
    #[arg(long, env = "TURNKEEP_OIDC_CLIENT_ID", value_name = "ID")]
    oidc_client_id: Option<String>,
    /// This server's client secret at the OpenID Connect provider
    #[arg(long, env = "TURNKEEP_OIDC_CLIENT_SECRET", hide_env_values = true, value_name = "SECRET")]
    oidc_client_secret: Option<String>,
    /// A file that holds the OpenID Connect client secret; it overrides --oidc-client-secret
    #[arg(long, env = "TURNKEEP_OIDC_CLIENT_SECRET_FILE", value_name = "FILE")]
    oidc_client_secret_file: Option<String>,
    /// How long a finished game that is on no leaderboard is kept, such as 30d [default: for ever]
    #[arg(long, env = "TURNKEEP_KEEP_UNRANKED", value_name = "TIME")]
    keep_unranked: Option<String>,
    /// The most room that one player's packs take [default: 64MiB]
    #[arg(long, env = "TURNKEEP_PACK_QUOTA", value_name = "SIZE")]
    pack_quota: Option<String>,
    /// The kinds that take new games, with commas between [default: all]
    #[arg(long, env = "TURNKEEP_KINDS", value_delimiter = ',', value_name = "KIND")]
    kinds: Vec<String>,
    /// When the server gives hints, solves levels and seats a script's bots: fair, all or none [default: fair]
    #[arg(long, env = "TURNKEEP_ASSISTS", value_name = "WHEN")]
    assists: Option<String>,
    /// What the pages call the site [default: turnkeep]
    #[arg(long, env = "TURNKEEP_SITE_NAME", value_name = "NAME")]
    site_name: Option<String>,
    /// A link at the foot of every page; repeat it, or put commas between
    #[arg(long, env = "TURNKEEP_FOOTER_LINK", value_name = "TEXT=URL")]
    footer_link: Vec<String>,
    /// Where people reach the server, such as https://example.org/games; the proxy strips its path
    #[arg(long, env = "TURNKEEP_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
}

impl SiteFlags {
    pub(super) fn apply_to(&self, defaults: Settings) -> CliResult<Settings> {
        let text = |value: &Option<String>| given(value.as_deref()).map(String::from);
        let secret_file = given(self.oidc_client_secret_file.as_deref()).map(Path::new);
        Ok(Settings {
            signups: read(&self.signups, "--signups takes open, signed-in or closed", |text| {
                Signups::from_str(&text.replace('_', "-"), true).ok()
            })?
            .unwrap_or_default(),
            oidc_issuer: text(&self.oidc_issuer),
            oidc_client_id: text(&self.oidc_client_id),
            oidc_client_secret: read_secret("--oidc-client-secret", self.oidc_client_secret.as_deref(), secret_file)?,
            keep_unranked: read(&self.keep_unranked, "--keep-unranked takes a time such as 12h or 30d", time)?,
            pack_quota: read(&self.pack_quota, "--pack-quota takes a size such as 500KiB or 64MiB", size)?
                .unwrap_or(defaults.pack_quota),
            kinds: self.kinds.clone(),
            assists: read(&self.assists, "--assists takes fair, all or none", |text| {
                Assists::from_str(text, true).ok()
            })?
            .unwrap_or_default(),
            site_name: text(&self.site_name).unwrap_or_else(|| defaults.site_name.clone()),
            footer_links: self
                .footer_link
                .iter()
                .map(|links| read_links(links))
                .collect::<CliResult<Vec<_>>>()?
                .concat(),
            public_url: text(&self.public_url),
            ..defaults
        })
    }
}

/// Reads `TEXT=URL` pairs with commas between. A link's text may hold commas, and its URL may hold equals signs.
fn read_links(mut text: &str) -> CliResult<Vec<(String, String)>> {
    let mut links = Vec::new();
    while !text.trim().is_empty() {
        let (words, rest) = text.split_once('=').ok_or_else(|| {
            format!("--footer-link takes TEXT=URL, not {}; write a comma in a URL as %2C", quoted(text))
        })?;
        let url;
        (url, text) = rest.split_once(',').unwrap_or((rest, ""));
        links.push((words.trim().into(), url.trim().into()));
    }
    Ok(links)
}
