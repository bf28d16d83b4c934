//! Streams JSON lines, gzipped if the client asks. A stream that breaks off never looks complete.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::stream;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::error::Problem;
use super::response::{json_line, with_body};
use crate::limits::{self, Permit, Resource};
use crate::service::history::Lines;
use crate::service::{Error, Result, catching_panics};

const PIECE_BYTES: usize = 64 << 10;
/// A piece is sent after this long however short it is, so that the time spent is charged and paced.
const PIECE_TIME: Duration = Duration::from_millis(100);
/// Lets the last line reach the socket before the connection is cut.
const FLUSH_TIME: Duration = Duration::from_millis(100);

enum Stage {
    Writing,
    Complete,
    BrokenOff,
}

struct Download<L> {
    lines: L,
    stage: Stage,
    is_mid_line: bool,
    gzip: Option<GzEncoder<Vec<u8>>>,
    stopping: CancellationToken,
    _permits: [Option<Permit>; 2],
}

pub(super) fn stream(request: &HeaderMap, stopping: CancellationToken, lines: impl Lines) -> Result<Response> {
    let gzip = accepts_gzip(request).then(|| GzEncoder::new(Vec::new(), Compression::fast()));
    let encoding = gzip.as_ref().map(|_| (header::CONTENT_ENCODING, HeaderValue::from_static("gzip")));
    let download = Download {
        lines,
        stage: Stage::Writing,
        is_mid_line: false,
        gzip,
        stopping,
        _permits: [limits::permit(Resource::Streams)?, limits::permit(Resource::Downloads)?],
    };
    limits::wait_for_memory();
    let pieces = stream::try_unfold(download, async |mut download| {
        Ok::<_, io::Error>(download.next_piece().await?.map(|piece| (piece, download)))
    });
    let mut response = with_body("application/x-ndjson", Body::from_stream(pieces));
    response.headers_mut().extend(encoding);
    Ok(response)
}

fn accepts_gzip(request: &HeaderMap) -> bool {
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    accepted.to_lowercase().replace(' ', "").split(',').any(|coding| match coding.split_once(";q=") {
        Some((name, weight)) => name == "gzip" && weight.parse().is_ok_and(|weight: f32| weight > 0.0),
        None => coding == "gzip",
    })
}

impl<L: Lines> Download<L> {
    async fn next_piece(&mut self) -> io::Result<Option<Vec<u8>>> {
        match self.stage {
            Stage::Writing => {}
            Stage::Complete => return Ok(None),
            Stage::BrokenOff => {
                tokio::time::sleep(FLUSH_TIME).await;
                return Err(io::Error::other("the stream broke off"));
            }
        }
        let text = self.next_text().await;
        let Some(gzip) = &mut self.gzip else { return Ok(Some(text)) };
        gzip.write_all(&text)?;
        if let Stage::Complete = self.stage { gzip.try_finish() } else { gzip.flush() }?;
        Ok(Some(std::mem::take(gzip.get_mut())))
    }

    async fn next_text(&mut self) -> Vec<u8> {
        let (mut text, started) = (Vec::new(), Instant::now());
        while matches!(self.stage, Stage::Writing) && text.len() < PIECE_BYTES && started.elapsed() < PIECE_TIME {
            let next = self.stopping.run_until_cancelled(catching_panics(self.lines.next_text())).await;
            match next.unwrap_or_else(|| Err(Error::Unavailable("the server is stopping".into()))).flatten() {
                Ok(Some(more)) => {
                    self.is_mid_line = more.last().map_or(self.is_mid_line, |&last| last != b'\n');
                    text.extend(more);
                }
                Ok(None) => self.stage = Stage::Complete,
                // Said in a line too, since a proxy may turn a cut connection into a clean end.
                Err(error) => {
                    let game = self.lines.game().filter(|_| error.is_of_one_game());
                    tracing::warn!(game = game.map(|id| id.to_string()), %error, "an export broke off");
                    text.extend(self.is_mid_line.then_some(b'\n'));
                    text.extend(json_line(&json!({"error": Problem::from(error), "game": game})));
                    self.stage = Stage::BrokenOff;
                }
            }
        }
        text
    }
}
