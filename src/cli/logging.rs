//! The log's flags, and its set-up.

use std::io::IsTerminal;

use tracing::Level;
use tracing_subscriber::Layer;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
pub(super) struct Logging {
    /// How the log on standard error is written
    #[arg(long, env = "TURNKEEP_LOG_FORMAT", default_value = "text", ignore_case = true)]
    log_format: Format,
    /// What is logged: error, warn, info or debug; only debug logs successful moves and health checks
    #[arg(long, env = "TURNKEEP_LOG_LEVEL", default_value = "info")]
    log_level: Level,
}

impl Logging {
    /// The log settings for a person at a terminal, who wants to hear only of what goes wrong.
    pub(super) const FAULTS_ONLY: Self = Self { log_format: Format::Text, log_level: Level::WARN };

    pub(super) fn is_json(&self) -> bool {
        self.log_format == Format::Json
    }

    pub(super) fn start(&self) {
        // A log on a full disk must not stop the server, so its own errors go unreported.
        let lines =
            tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false).log_internal_errors(false);
        let lines = if self.is_json() {
            lines.json().flatten_event(true).boxed()
        } else {
            lines.with_ansi(std::io::stderr().is_terminal()).boxed()
        };
        let levels = Targets::new()
            .with_default(self.log_level.min(Level::WARN))
            .with_target("turnkeep", self.log_level)
            // Its warnings quote what clients sent, which may be a token.
            .with_target("rmcp", LevelFilter::OFF);
        // A program that embeds the command line may have a log of its own.
        if tracing_subscriber::registry().with(lines).with(levels).try_init().is_ok() {
            std::panic::set_hook(Box::new(|panic| tracing::error!(cause = panic.to_string(), "a panic")));
        }
    }
}
