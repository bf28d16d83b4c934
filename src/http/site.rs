//! How the site presents itself: its name, its address and its way to sign in.

use axum::http::{HeaderMap, header};
use url::{Position, Url};

use super::{Settings, Signups};
use crate::engine::text::quoted;
use crate::service::players::{Provider, ProviderSettings};
use crate::service::{Code, Result};

pub(crate) struct Site {
    pub(crate) name: String,
    pub(crate) footer_links: Vec<(String, String)>,
    /// The path that the site is under, with no slash at its end.
    pub(crate) root: String,
    /// The scheme, host and port of the site's public URL; `None` if they are taken from each request.
    origin: Option<String>,
    pub(crate) signups: Signups,
    pub(crate) provider: Option<Provider>,
}

impl Site {
    pub(crate) fn new(settings: &Settings) -> Result<Self, String> {
        let public_url = settings.public_url.as_deref().map(read_public_url).transpose()?;
        if let Some((_, url)) = settings.footer_links.iter().find(|(text, url)| text.trim().is_empty() || !is_link(url))
        {
            return Err(format!(
                "--footer-link takes TEXT=URL, with an http, https or mailto URL or a path, not {}",
                quoted(url)
            ));
        }
        Ok(Self {
            name: settings.site_name.trim().into(),
            footer_links: settings.footer_links.clone(),
            root: public_url.as_ref().map_or("", |url| url.path().trim_end_matches('/')).into(),
            origin: public_url.map(|url| url[..Position::BeforePath].into()),
            signups: settings.signups,
            provider: provider(settings)?,
        })
    }

    pub(super) fn has_public_url(&self) -> bool {
        self.origin.is_some()
    }

    /// The full address of one of the site's paths, for the client who sent these headers.
    pub(crate) fn url(&self, request: &HeaderMap, path: &str) -> Result<Url> {
        let origin = self.origin.clone().unwrap_or_else(|| {
            let text = |name| request.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
            let scheme = if text("x-forwarded-proto").starts_with("https") { "https" } else { "http" };
            format!("{scheme}://{}", text(header::HOST.as_str()))
        });
        let url = Url::parse(&origin).and_then(|origin| origin.join(&format!("{}{path}", self.root)));
        url.map_err(|_| Code::BadRequest.with("the Host header names no host"))
    }
}

fn read_public_url(text: &str) -> Result<Url, String> {
    let is_plain = |url: &Url| {
        let is_path_character = |character: char| character.is_ascii_alphanumeric() || "/-._~%".contains(character);
        matches!(url.scheme(), "http" | "https")
            && url[Position::BeforeUsername..Position::BeforeHost].is_empty()
            && url[Position::BeforePath..].chars().all(is_path_character)
            && !url.path().contains("//")
    };
    Url::parse(text.trim())
        .ok()
        .filter(is_plain)
        .ok_or_else(|| format!("--public-url takes a URL such as https://example.org/games, not {}", quoted(text)))
}

fn is_link(text: &str) -> bool {
    text.starts_with('/') || Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https" | "mailto"))
}

fn provider(settings: &Settings) -> Result<Option<Provider>, String> {
    match (settings.oidc_issuer.as_deref(), settings.oidc_client_id.as_deref(), settings.oidc_client_secret.as_deref())
    {
        (None, None, None) => Ok(None),
        (Some(issuer), Some(client_id), client_secret) => {
            Provider::new(ProviderSettings { issuer, client_id, client_secret }).map(Some)
        }
        _ => Err("signing in needs both --oidc-issuer and --oidc-client-id".into()),
    }
}
