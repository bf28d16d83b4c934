//! Scripts, styles and pictures, from inside the binary.

use axum::http::{HeaderMap, HeaderValue, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::engine::AnyKind;
use crate::http::{no_route, revalidated};
use crate::service::kinds::{Kinds, PageFile};

#[derive(rust_embed::Embed)]
#[folder = "src/web/assets"]
struct Assets;

/// The JavaScript library, which the pages use as anyone would.
#[derive(rust_embed::Embed)]
#[folder = "clients/js/turnkeep"]
#[prefix = "turnkeep/"]
struct Library;

pub(super) async fn serve(uri: Uri, headers: HeaderMap) -> Response {
    let Some(file) =
        uri.path().strip_prefix("/assets/").and_then(|path| Assets::get(path).or_else(|| Library::get(path)))
    else {
        return no_route(&uri).into_response();
    };
    let mut response = revalidated(&headers, file.metadata.sha256_hash(), file.metadata.mimetype(), file.data);
    // The library is the same for everyone, so any page may import it, whichever origins may call the API.
    if uri.path().starts_with("/assets/turnkeep/") {
        response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    }
    response
}

/// Where the files of one kind's pages are.
pub(super) struct GameFiles {
    kind: &'static str,
    /// The files that were uploaded for a script's game; `None` for a game in Rust, whose files are in the binary.
    uploaded: Option<Vec<PageFile>>,
}

impl GameFiles {
    pub(super) fn in_binary(kind: &'static str) -> Self {
        Self { kind, uploaded: None }
    }

    pub(super) async fn of(kinds: &Kinds, kind: &dyn AnyKind) -> crate::service::Result<Self> {
        let uploaded =
            if kind.rules_hash().is_some() { Some(kinds.uploaded_files(kind.about().id).await?) } else { None };
        Ok(Self { kind: kind.about().id, uploaded })
    }

    /// The address of one of the game's own files, if it has that file.
    pub(super) fn own(&self, name: &str) -> Option<String> {
        let Self { kind, uploaded } = self;
        match uploaded {
            Some(files) => {
                files.iter().any(|file| file.name() == name).then(|| format!("/v1/kinds/{kind}/files/{name}"))
            }
            None => Assets::get(&format!("games/{kind}/{name}")).map(|_| format!("/assets/games/{kind}/{name}")),
        }
    }

    /// The address of the game's own file of this name, or else of the file that serves for any game.
    pub(super) fn own_or_plain(&self, name: &str) -> String {
        self.own(name).unwrap_or_else(|| format!("/assets/games/plain/{name}"))
    }

    /// The addresses of a game page's style sheets. A game with styles but no script of its own restyles the plain
    /// board.
    pub(super) fn styles(&self) -> impl Iterator<Item = String> + use<> {
        let plain = self.own("board.js").is_none().then(|| "/assets/games/plain/board.css".into());
        ["/assets/table/table.css".into()].into_iter().chain(plain).chain(self.own("board.css"))
    }
}
