//! Streams JSON lines. A stream that breaks off never looks complete.

use std::io;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::response::Response;
use futures_util::stream;
use serde_json::json;
use tokio_util::sync::CancellationToken;
use tower_http::compression::{CompressionLayer, CompressionLevel};

use super::error::Problem;
use super::response::{json_line, with_body};
use crate::limits::{self, Permit, Resource};
use crate::service::history::Lines;
use crate::service::{Error, Result, catching_panics};

const PIECE_BYTES: usize = 64 << 10;
/// The longest time that lines are gathered before they are sent, so that the time spent is charged and paced.
const PIECE_TIME: Duration = Duration::from_millis(100);
/// The pause that lets a broken stream's last line reach the socket before the connection is cut.
const FLUSH_TIME: Duration = Duration::from_millis(100);

enum Progress {
    Writing,
    Complete,
    BrokenOff,
}

struct Download<L> {
    lines: L,
    progress: Progress,
    is_mid_line: bool,
    stopping: CancellationToken,
    _permits: [Option<Permit>; 2],
}

pub(super) fn stream(stopping: CancellationToken, lines: impl Lines) -> Result<Response> {
    let download = Download {
        lines,
        progress: Progress::Writing,
        is_mid_line: false,
        stopping,
        _permits: [limits::permit(Resource::Streams)?, limits::permit(Resource::Downloads)?],
    };
    limits::wait_for_memory();
    let pieces = stream::try_unfold(download, async |mut download| {
        Ok::<_, io::Error>(download.next_piece().await?.map(|piece| (piece, download)))
    });
    Ok(with_body("application/x-ndjson", Body::from_stream(pieces)))
}

/// The layer for pages and for routes that answer with [`stream`], which gzips an answer if the client accepts that.
pub(crate) fn gzip() -> CompressionLayer {
    CompressionLayer::new().quality(CompressionLevel::Fastest)
}

impl<L: Lines> Download<L> {
    async fn next_piece(&mut self) -> io::Result<Option<Vec<u8>>> {
        match self.progress {
            Progress::Writing => Ok(Some(self.next_text().await)),
            Progress::Complete => Ok(None),
            Progress::BrokenOff => {
                tokio::time::sleep(FLUSH_TIME).await;
                Err(io::Error::other("the stream broke off"))
            }
        }
    }

    async fn next_text(&mut self) -> Vec<u8> {
        let (mut text, started) = (Vec::new(), Instant::now());
        while matches!(self.progress, Progress::Writing) && text.len() < PIECE_BYTES && started.elapsed() < PIECE_TIME {
            let next = self.stopping.run_until_cancelled(catching_panics(self.lines.next_text())).await;
            match next.unwrap_or_else(|| Err(Error::Unavailable("the server is stopping".into()))).flatten() {
                Ok(Some(more)) => {
                    self.is_mid_line = more.last().map_or(self.is_mid_line, |&last| last != b'\n');
                    text.extend(more);
                }
                Ok(None) => self.progress = Progress::Complete,
                // Said in a line too, since a proxy may turn a cut connection into a clean end.
                Err(error) => {
                    let game = self.lines.game().filter(|_| error.is_of_one_game());
                    tracing::warn!(game = game.map(|id| id.to_string()), %error, "an export broke off");
                    text.extend(self.is_mid_line.then_some(b'\n'));
                    text.extend(json_line(&json!({"error": Problem::from(error), "game": game})));
                    self.progress = Progress::BrokenOff;
                }
            }
        }
        text
    }
}
