//! `turnkeep dev`: serves a game's folder while its author works on it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::GameFolder;
use crate::cli::CliResult;
use crate::cli::listening::{Bind, reachable, shutdown_signal};
use crate::cli::logging::Logging;
use crate::engine::Seed;
use crate::scripts::Mode;
use crate::service::kinds::Kinds;
use crate::{Catalog, Server, Settings};

/// How often a game's files are read and compared. Polling works with every editor and on every file system.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(in crate::cli) struct Dev {
    /// The game's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The seed of each new game that names none, even of one with secrets
    #[arg(long, allow_hyphen_values = true)]
    seed: Option<String>,
    #[command(flatten)]
    bind: Bind,
}

impl Dev {
    pub(in crate::cli) async fn run(self, catalog: Catalog) -> CliResult {
        Logging::FAULTS_ONLY.start();
        let game = GameFolder::read(&self.folder)?;
        let shutdown = shutdown_signal()?;
        let listener = self.bind.listen().await?;
        let temporary = tempfile::tempdir()?;
        let database = temporary.path().join("dev.db").display().to_string();
        let mut settings = Settings::new(&database);
        (settings.rate_limit, settings.signup_limit) = (0, 0);
        let server =
            Server::open_in(Mode::Develop, self.seed.as_deref().map(Seed::from_text), catalog, settings).await?;
        let (kinds, url) = (server.kinds(), format!("http://{}", reachable(listener.local_addr()?)));
        let first = Ok(game);
        let loaded = load(&first, &kinds, &url).await;
        say!("turnkeep is serving on {url}\nIt forgets every game when you stop it with Ctrl-C.");
        say!("Until then, you can look into one: turnkeep replay GAME_ID --database {database}\n{loaded}");
        tokio::select! {
            () = server.serve(listener, shutdown) => {}
            () = reload_on_save(&self.folder, first, &kinds, &url) => {}
        }
        Ok(())
    }
}

type Reading = Result<GameFolder, String>;

async fn reload_on_save(folder: &Path, mut loaded: Reading, kinds: &Kinds, url: &str) {
    let mut unsettled = None;
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let reading = GameFolder::read(folder).map_err(|error| error.to_string());
        // Only what reads the same twice is loaded, since an editor may be halfway through saving.
        if unsettled.take().is_some_and(|before| before == reading) {
            say!("{}", load(&reading, kinds, url).await);
            loaded = reading;
        } else if reading != loaded {
            unsettled = Some(reading);
        }
    }
}

/// Installs the game as its folder was last read, and describes the result.
async fn load(reading: &Reading, kinds: &Kinds, url: &str) -> String {
    let installed = match reading {
        Ok(game) => async {
            game.rules.source()?;
            game.install(kinds).await
        }
        .await
        .map_err(|error| error.to_string()),
        Err(error) => Err(error.clone()),
    };
    match installed.map(|upload| *upload.kind.about()) {
        Ok(about) => {
            let (id, version) = (about.id, about.version);
            let seats = if about.max_seats > 1 {
                format!("\nPlay every seat side by side: {url}/dev/{id}")
            } else {
                String::new()
            };
            format!("Loaded version {version} of {id}. New games get it: {url}/play/{id}{seats}")
        }
        Err(error) => format!("Not loaded: {error}\nCorrect that, and save again."),
    }
}
