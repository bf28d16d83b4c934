//! `turnkeep publish`: checks a game and uploads it.

use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use ureq::http::{Method, Request, StatusCode, header};
use url::Url;

use super::check::check;
use super::{GameFolder, assets};
use crate::Catalog;
use crate::cli::CliResult;
use crate::cli::values::AdminToken;
use crate::scripts::Effort;
use crate::store::MAX_ASSETS;

const TIMEOUT: Duration = Duration::from_secs(60);
/// An upgrade plays every unfinished game again before it answers.
const UPGRADE_TIMEOUT: Duration = Duration::from_hours(6);
/// The characters of an asset's path that an address has to escape.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(clap::Args)]
pub(in crate::cli) struct Publish {
    /// The game's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The server to upload to, such as https://games.example.org
    #[arg(long, env = "TURNKEEP_URL", value_parser = read_url)]
    url: String,
    /// Also move open contests to these rules, and each unfinished game that leads to the same state under them
    #[arg(long)]
    upgrade: bool,
    #[command(flatten)]
    admin_token: AdminToken,
}

fn read_url(text: &str) -> Result<String, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    Ok(url.ok_or("write it with http:// or https://")?.as_str().trim_end_matches('/').to_owned())
}

impl Publish {
    pub(in crate::cli) async fn run(self) -> CliResult {
        let token = self
            .admin_token
            .read()?
            .ok_or("give the server's admin token with --admin-token, --admin-token-file or TURNKEEP_ADMIN_TOKEN")?;
        let game = GameFolder::read(&self.folder)?;
        // Which ids are taken is for that server to say.
        let (id, _) = check(&game.rules, &Catalog::new(), Effort::default()).await?;
        let remote = Remote {
            agent: crate::outbound::config(if self.upgrade { UPGRADE_TIMEOUT } else { TIMEOUT }).build().into(),
            url: self.url,
            token,
        };
        tokio::task::spawn_blocking(move || remote.upload(id, &game, self.upgrade)).await?
    }
}

struct Remote {
    agent: ureq::Agent,
    url: String,
    token: String,
}

impl Remote {
    fn upload(&self, id: &str, game: &GameFolder, upgrade: bool) -> CliResult {
        let (status, kind) = self.send(&format!("{id}?upgrade={upgrade}"), Some(&game.rules.bytes))?;
        for (file, content) in &game.files {
            self.send(&format!("{id}/files/{}", file.name()), content.as_deref())
                .map_err(|error| format!("the rules are published, but {} is not: {error}", file.name()))?;
        }
        self.upload_assets(id, game)
            .map_err(|error| format!("the rules are published, but not all assets: {error}"))?;
        let verb = if status == StatusCode::CREATED { "is published as" } else { "was published already, as" };
        say!("{id} {verb} version {}: {}/play/{id}", kind["rules"], self.url);
        match (upgrade, &kind["upgraded"], kind["kept"].as_u64().unwrap_or(0)) {
            (true, upgraded, 0) => say!("Unfinished games that were upgraded: {upgraded}."),
            (true, upgraded, kept) => say!(
                "Unfinished games that were upgraded: {upgraded}. Kept on their version: {kept}; `turnkeep replay --rules` shows where one differs."
            ),
            (false, _, 0) => {}
            (false, _, kept) => {
                say!("Unfinished games that stay on an earlier version: {kept}. Pass --upgrade to move them.")
            }
        }
        Ok(())
    }

    fn upload_assets(&self, id: &str, game: &GameFolder) -> CliResult {
        let (_, page) = self.request(Method::GET, &format!("{id}/assets?limit={MAX_ASSETS}"), &[])?;
        let read = |asset: &Value| Some((asset["path"].as_str()?.into(), asset["sha256"].as_str()?.into()));
        let stored = page["items"].as_array().into_iter().flatten().filter_map(read);
        for change in assets::changes(&game.assets, stored.collect()) {
            let (path, content) = change?;
            self.send(&format!("{id}/files/assets/{}", utf8_percent_encode(&path.text, ESCAPED)), content.as_deref())
                .map_err(|error| format!("assets/{}: {error}", path.text))?;
            say!("{} assets/{}", if content.is_some() { "Uploaded" } else { "Removed" }, path.text);
        }
        Ok(())
    }

    /// Puts `content` at a path under the admin's kinds, or with `None` deletes what is there.
    fn send(&self, path: &str, content: Option<&[u8]>) -> CliResult<(StatusCode, Value)> {
        self.request(if content.is_some() { Method::PUT } else { Method::DELETE }, path, content.unwrap_or_default())
    }

    fn request(&self, method: Method, path: &str, body: &[u8]) -> CliResult<(StatusCode, Value)> {
        let url = &self.url;
        let request = Request::builder()
            .method(method)
            .uri(format!("{url}/v1/admin/kinds/{path}"))
            .header(header::AUTHORIZATION, format!("Bearer {}", self.token));
        let sent = self.agent.run(request.body(body)?);
        let mut response = sent.map_err(|error| {
            format!("cannot reach {url} ({error}); check that it runs, and whether it is http or https")
        })?;
        let (status, body) = (response.status(), response.body_mut().read_to_vec().unwrap_or_default());
        let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
        let cause = match (status, answer["detail"].as_str()) {
            (StatusCode::NO_CONTENT, _) => return Ok((status, answer)),
            _ if status.is_success() && (answer["rules"].is_u64() || answer["items"].is_array()) => {
                return Ok((status, answer));
            }
            (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, _) => {
                "that is not its admin token, or it was started without --admin-token".into()
            }
            (StatusCode::NOT_FOUND, Some(_)) => {
                "it has no such route; give the server's address without a page's path".into()
            }
            (StatusCode::PAYLOAD_TOO_LARGE, None) => "a proxy before it takes no file of that size".into(),
            (_, Some(detail)) => detail.into(),
            (_, None) => format!("it answered {status}, and not as turnkeep does; check --url"),
        };
        Err(format!("{url} refused the upload: {cause}").into())
    }
}
