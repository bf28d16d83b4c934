//! The command line, for `turnkeep` itself and for programs that serve other games.

/// Prints a line. Unlike `println!`, it lets the command finish when its reader has gone, as `head` does.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stdout(), $($text)*);
    }};
}

mod author;
mod backup;
mod bench;
mod copy;
mod healthcheck;
mod history;
mod listening;
mod logging;
mod passwords;
mod serve;
mod settings;
mod values;
mod verify;

#[cfg(any(fuzzing, test))]
pub(crate) use verify::check_lines;

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::{Catalog, Kind};
use crate::games::{Dunslip, SchwarzerPeter, Sokoban, Twenty48};
use crate::limits::{LimitSettings, Limits};
use crate::scripts::Mode;
use crate::service::{Service, ServiceSettings, admin_token};
use crate::store::{Access, Location, Store};

/// The games that `turnkeep` serves.
pub fn built_in_games() -> Catalog {
    Catalog::new()
        .with(Kind::<Twenty48>::new().with_event_schema().with_search())
        .with(Kind::<Sokoban>::new().with_event_schema().with_levels().with_search())
        .with(Kind::<Dunslip>::new().with_event_schema().with_levels().with_search())
        .with(Kind::<SchwarzerPeter>::new().with_event_schema())
}

/// The result of a command, whose error is printed as one line.
type CliResult<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A durable server for turn-based games. Without a command, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Create or migrate the database, and serve
    Serve(Box<serve::Serve>),
    /// Write a small game in JavaScript, or an example, into a folder, to start from
    New(author::New),
    /// Serve a game's folder on a temporary database, and reload it on every save
    Dev(author::Dev),
    /// Play random games of a game's folder, and report its mistakes
    Check(author::Check),
    /// Play a stored or exported game again, and print each move and the board
    Replay(author::Replay),
    /// Check a game's folder, and upload it to a server
    Publish(author::Publish),
    /// Replay an exported game, or every stored game, and check it against the rules
    Verify(verify::Verify),
    /// Print a stored game's history, one entry to a line
    History(history::History),
    /// Write a consistent copy of an SQLite database, even while it is served
    Backup(backup::Backup),
    /// Check a backup, and put it in the place of an SQLite database, whose files are kept
    Restore(backup::Restore),
    /// Make a new admin token, which works at once and replaces the last one that this command made
    AdminToken(Database),
    /// Copy everything from an SQLite database into an empty PostgreSQL one
    Copy(copy::Copy),
    /// Exit with 0 if the server on --bind is ready
    Healthcheck(listening::Bind),
    /// Play real games against a server over HTTP, and report its speed
    Bench(bench::Bench),
}

/// Runs the command in this process's arguments, with the games of `catalog`.
pub fn run(catalog: Catalog) -> ExitCode {
    crate::init_script_workers();
    let Arguments { command, serve } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => {
            // One line, so that it is whole in a container's log.
            let explanation = without_passwords(&error);
            let lines = explanation
                .lines()
                .map(str::trim)
                .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
            let _ = writeln!(
                std::io::stderr(),
                "turnkeep: {} (see --help)",
                lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ").trim_start_matches("error: ")
            );
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    let work = async {
        match command.unwrap_or(Command::Serve(Box::new(serve))) {
            Command::Serve(command) => command.run(catalog).await,
            Command::New(command) => command.run(&catalog),
            Command::Dev(command) => command.run(catalog).await,
            Command::Check(command) => return command.run(&catalog).await,
            Command::Replay(command) => until_signal(command.run(catalog)).await,
            Command::Publish(command) => command.run().await,
            Command::Verify(command) => command.run(catalog).await,
            Command::History(command) => until_signal(command.run(catalog)).await,
            Command::Backup(command) => until_signal(command.run()).await,
            Command::Restore(command) => until_signal(command.run(catalog)).await,
            Command::AdminToken(database) => {
                Ok(writeln!(std::io::stdout(), "{}", admin_token::replace(&database.location()?).await?)?)
            }
            Command::Copy(command) => until_signal(command.run()).await,
            Command::Bench(command) => command.run(catalog).await,
            Command::Healthcheck(bind) => healthcheck::run(&bind).await,
        }
        .map(|()| ExitCode::SUCCESS)
    };
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(work);
        runtime.shutdown_timeout(Duration::from_millis(500));
        outcome
    });
    match outcome {
        Ok(code) => code,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "turnkeep: {}", without_passwords(&error));
            ExitCode::FAILURE
        }
    }
}

fn without_passwords(error: &impl ToString) -> String {
    passwords::hide(error.to_string(), std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()))
}

#[derive(clap::Args)]
struct Database {
    /// The database: a path, a sqlite: URL or a postgres:// URL
    #[arg(long, env = "TURNKEEP_DATABASE", default_value = "turnkeep.db", hide_env_values = true)]
    database: String,
}

impl Database {
    /// Reads the flag. Not left to clap, whose errors would repeat a password.
    fn location(&self) -> CliResult<Location> {
        Ok(self.database.parse()?)
    }
}

/// Opens a database for reading, beside any server that has it.
async fn inspect(catalog: Catalog, database: &Location) -> CliResult<Service> {
    let store = Store::open(database, Access::Inspect).await?;
    Ok(Service::new(catalog, store, Limits::new(LimitSettings::default()), Mode::Serve, ServiceSettings::default()))
}

/// Drops `work` on SIGTERM or Ctrl-C, so that it removes its temporary files.
async fn until_signal(work: impl Future<Output = CliResult>) -> CliResult {
    let signal = listening::shutdown_signal()?;
    tokio::select! {
        outcome = work => outcome,
        () = signal => Err("stopped by a signal before it was done".into()),
    }
}

/// Makes a progress bar on standard error, which shows only on a terminal.
fn progress_bar(length: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left")
        .expect("the template is valid");
    ProgressBar::new(length).with_style(style).with_message(unit)
}
