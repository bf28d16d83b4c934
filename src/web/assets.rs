//! Scripts, styles and pictures, from inside the binary.

use std::collections::HashMap;
use std::io::Read;
use std::sync::LazyLock;

use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::read::GzEncoder;
use rust_embed::EmbeddedFile;

use crate::engine::AnyKind;
use crate::http::{no_route, revalidated};
use crate::service::kinds::{Kinds, PageFile};

/// What `tests/bundle.js` has made of `src/web/assets`.
#[derive(rust_embed::Embed)]
#[folder = "src/web/bundle"]
#[prefix = "/assets/"]
struct Bundle;

/// The JavaScript library, for other people's pages.
#[derive(rust_embed::Embed)]
#[folder = "clients/js/turnkeep"]
#[prefix = "/assets/turnkeep/"]
struct Library;

struct Asset {
    file: EmbeddedFile,
    /// The address with the file's hash in its name, which browsers may cache for good.
    hashed_path: String,
    gzipped: LazyLock<Bytes, Box<dyn FnOnce() -> Bytes + Send>>,
}

impl Asset {
    fn new(path: &str, file: EmbeddedFile) -> Self {
        let (stem, extension) = path.rsplit_once('.').expect("every asset has an extension");
        let hashed_path = format!("{stem}.{}.{extension}", hex::encode(&file.metadata.sha256_hash()[..6]));
        let content = file.data.clone();
        // Once for each file, since assets count against no limit, and compressing each answer would take milliseconds.
        let gzip = move || {
            let mut gzipped = Vec::new();
            GzEncoder::new(&*content, Compression::best()).read_to_end(&mut gzipped).expect("memory can be read");
            gzipped.into()
        };
        Self { file, hashed_path, gzipped: LazyLock::new(Box::new(gzip)) }
    }
}

/// Every asset, by its address without a hash.
static ASSETS: LazyLock<HashMap<String, Asset>> = LazyLock::new(|| {
    let with_file =
        |path: &str| Some((path.into(), Asset::new(path, Bundle::get(path).or_else(|| Library::get(path))?)));
    Bundle::iter().chain(Library::iter()).filter_map(|path| with_file(&path)).collect()
});

/// The address for a page to name: an asset's with its hash, and any other as it is.
pub(super) fn hashed(path: &str) -> &str {
    ASSETS.get(path).map_or(path, |asset| &asset.hashed_path)
}

pub(super) async fn serve(uri: Uri, request: HeaderMap) -> Response {
    let path = uri.path();
    let Some(asset) = ASSETS.get(path).or_else(|| ASSETS.values().find(|asset| asset.hashed_path == path)) else {
        return no_route(&uri).into_response();
    };
    let codings = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let takes_gzip = codings.split(',').any(|coding| coding.trim() == "gzip");
    let content = if takes_gzip { asset.gzipped.clone() } else { Bytes::from_static(&asset.file.data) };
    let mut hash = asset.file.metadata.sha256_hash();
    // Each coding of a file needs an entity tag of its own.
    hash[0] ^= u8::from(takes_gzip);
    let mut response = revalidated(&request, hash, asset.file.metadata.mimetype(), content);
    let headers = [
        (true, header::VARY, "accept-encoding"),
        (takes_gzip, header::CONTENT_ENCODING, "gzip"),
        (asset.hashed_path == path, header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
        // The library is the same for everyone, so any page may import it, whichever origins may call the API.
        (path.starts_with("/assets/turnkeep/"), header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    ];
    for (_, name, value) in headers.into_iter().filter(|(applies, ..)| *applies) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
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

    /// The address of one of the game's own files, if it has that file. A built-in game's scripts are in the bundle, and
    /// have no address.
    pub(super) fn own(&self, name: &str) -> Option<String> {
        let Self { kind, uploaded } = self;
        match uploaded {
            Some(files) => {
                files.iter().any(|file| file.name() == name).then(|| format!("/v1/kinds/{kind}/files/{name}"))
            }
            None => Some(format!("/assets/games/{kind}/{name}")).filter(|path| ASSETS.contains_key(path)),
        }
    }

    /// Whether the bundle has the game's scripts, as it does for each game whose styles it has.
    pub(super) fn is_built_in(&self) -> bool {
        self.uploaded.is_none() && self.own("board.css").is_some()
    }

    /// The address of the game's picture, or else of the one that serves for any game.
    pub(super) fn art(&self) -> String {
        hashed(self.own("art.svg").as_deref().unwrap_or("/assets/games/plain/art.svg")).into()
    }

    /// The addresses of a game page's style sheets. A game with styles but no script of its own restyles the plain
    /// board.
    pub(super) fn styles(&self) -> impl Iterator<Item = String> + use<> {
        let is_plain = !self.is_built_in() && self.own("board.js").is_none();
        let plain = is_plain.then(|| "/assets/games/plain/board.css".into());
        ["/assets/table/table.css".into()].into_iter().chain(plain).chain(self.own("board.css"))
    }
}
