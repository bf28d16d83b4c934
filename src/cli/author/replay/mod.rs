//! `turnkeep replay`: plays a stored or exported game again, and shows each step.

mod record;
mod run;

use std::path::PathBuf;

use super::RulesFile;
use crate::cli::{CliResult, Database};
use crate::engine::export::{LogEntry, verify};
use crate::engine::json::word;
use crate::engine::text::printable;
use crate::engine::{Action, By, Catalog, Entry, Game, GameId, Seat};
use crate::scripts::{self, Edition, Mode, Purpose};
use record::Record;
use run::{Rules, Run};

#[derive(clap::Args)]
pub(in crate::cli) struct Replay {
    /// A stored game's id, the file of an export, or - for standard input
    #[arg(value_name = "GAME_ID|FILE")]
    game: PathBuf,
    /// Play by this rules.js or its folder, and name the first move at which it differs from the game's own rules
    #[arg(long, value_name = "PATH")]
    rules: Option<PathBuf>,
    /// Try one more move at the end. Repeat it for several
    #[arg(long, value_name = "MOVE", allow_hyphen_values = true)]
    then: Vec<String>,
    /// The seat whose board is shown and who plays --then, from 0. By default, whoever moves
    #[arg(long)]
    seat: Option<Seat>,
    #[command(flatten)]
    database: Database,
}

impl Replay {
    pub(in crate::cli) async fn run(self, catalog: Catalog) -> CliResult {
        // Whatever an error quotes may be a stranger's text.
        self.replay(catalog).await.map_err(|error| printable(&error.to_string()).into())
    }

    async fn replay(self, catalog: Catalog) -> CliResult {
        let file = self.rules.as_deref().map(RulesFile::read).transpose()?;
        let mode = if file.is_some() { Mode::Serve } else { Mode::Develop };
        let mut record = match self.game.to_str().and_then(|text| text.trim().parse::<GameId>().ok()) {
            Some(id) if !self.game.is_file() => Record::stored(catalog, &self.database.location()?, id, mode).await?,
            _ => Record::exported(&catalog, &self.game)?,
        };
        let (rules, stored) = match (&file, record.rules.take()) {
            (Some(file), stored) => (other_rules(file, &record).await?, stored),
            (None, Some(stored)) => (stored, None),
            (None, None) => {
                let route = record.export.as_ref().map(verify::rules_route).unwrap_or_default();
                return Err(format!("an export holds no script; pass --rules, such as {route} of its server").into());
            }
        };
        let game_of = |rules: &Rules| Game::new(rules.kind.clone(), record.options.get(), record.origin.clone());
        let game = game_of(&rules).map_err(|flaw| format!("the rules refuse the game's {flaw}"))?;
        if self.seat.is_some_and(|seat| seat >= game.seats()) {
            return Err(format!("--seat: the game's last seat is {}", game.seats() - 1).into());
        }
        let stored = match stored {
            Some(rules) => Some(game_of(&rules).map(|game| Run::start(rules, game))?.await?),
            None => None,
        };
        say!("Game {} of {}\nSeed: {}", game.origin.id, game.about().id, game.origin.seed.to_hex());
        say!("Options: {}\n\nStart", printable(game.options.get()));
        let played = async {
            let (run, seat) = (Run::start(rules, game).await?, self.seat);
            let mut player = Player { run, stored, record, seat, differences: Vec::new(), failed_drawings: 0 };
            let played = player.play_all(&self.then).await;
            player.sum_up(file.is_some() && played.is_ok());
            match player.failed_drawings {
                count @ 1.. if played.is_ok() => Err(format!("boards that could not be drawn: {count}").into()),
                _ => played,
            }
        };
        played.await.map_err(|error| if let Some(file) = &file { file.blame(error).into() } else { error })
    }
}

/// Loads the rules of `--rules`, in the edition that an upload would give them.
async fn other_rules(file: &RulesFile, record: &Record) -> CliResult<Rules> {
    let kind = &record.kind;
    let (hash, edition) = record.script.ok_or_else(|| format!("--rules: {kind} is built in, and has no script"))?;
    let source = file.source()?;
    let edition = if source.hash == hash { edition } else { Edition::NEWEST };
    let loaded = Rules::of_script(source, edition, Mode::Develop).await;
    let rules = loaded.map_err(|error| format!("--rules does not load: {}", file.blame(error)))?;
    match rules.kind.about().id {
        id if id == kind => Ok(rules),
        id => Err(format!("--rules is for {id}, but this is a game of {kind}").into()),
    }
}

/// Plays a record, prints each step, and notes where it leaves the game as that was played.
struct Player {
    run: Run,
    /// The same game under its own rules, if `run` has others, until their states differ.
    stored: Option<Run>,
    record: Record,
    seat: Option<Seat>,
    /// The first difference, and the first one in the state if that comes later. Each says whether it is the last.
    differences: Vec<(String, bool)>,
    failed_drawings: u32,
}

impl Player {
    async fn play_all(&mut self, further: &[String]) -> CliResult {
        self.draw(None).await;
        self.compare("the start");
        for index in 0..self.record.entries.len() {
            let entry = self.record.entries[index].clone();
            let step = describe(&entry);
            say!("\n{}", step.replacen("version", "Version", 1));
            if let Some(stored) = &mut self.stored {
                perform(stored, &entry)
                    .await
                    .map_err(|cause| format!("the game's own rules fail at {step}: {cause}"))?;
            }
            perform(&mut self.run, &entry).await.map_err(|cause| format!("{step} cannot be played: {cause}"))?;
            if !matches!(entry.action, Action::Assist | Action::Pause(_)) {
                self.draw(entry.seat).await;
            }
            self.compare(&step);
        }
        for text in further {
            let entry = self.next_move(text)?;
            let step = describe(&entry);
            say!("\nThen {step}");
            let seat = entry.seat;
            // With the limits of a new move, which are lower than those of a stored one.
            let played =
                self.run.act(Purpose::Play, |replay, _| replay.perform(entry).map(drop).map_err(|no| no.to_string()));
            played.await.map_err(|cause| format!("{step} cannot be played: {cause}"))?;
            self.draw(seat).await;
        }
        Ok(())
    }

    fn next_move(&self, text: &str) -> CliResult<Entry> {
        let now = self.run.now().ok_or("the replay was lost with its worker")?;
        let step = now.game().kind.read_move(text).map_err(|flaw| format!("--then: {flaw}"))?;
        let seat = self.seat.or(now.turn()).unwrap_or(0);
        let by = if now.retired().contains(&seat) { By::Bot } else { By::Player };
        Ok(Entry { version: now.version() + 1, ..Entry::new(Action::Move(step), Some(seat), by, now.updated_at()) })
    }

    async fn draw(&mut self, mover: Option<Seat>) {
        let seat = self.seat.or(mover).unwrap_or(0);
        let drawn = self.run.act(Purpose::Play, move |replay, access| {
            let names = Vec::from_iter((0..replay.now().game().seats()).map(|seat| format!("Seat {seat}")));
            let names = Vec::from_iter(names.iter().map(String::as_str));
            let drawn = replay.now().state().map(|state| state.draw(Some(seat), &names, access));
            drawn.transpose().map_err(|fault| fault.with_message())
        });
        match drawn.await {
            Ok(drawing) => drawing.iter().for_each(|drawing| say!("{}", printable(drawing.text.trim_end()))),
            Err(fault) => {
                say!("Not drawn: {}", printable(&fault.to_string()));
                self.failed_drawings += 1;
            }
        }
    }

    fn compare(&mut self, step: &str) {
        if self.differences.last().is_some_and(|(_, is_last)| *is_last) {
            return;
        }
        let found = self.run.now().and_then(|now| match &self.stored {
            Some(stored) => scripts::difference(now, stored.now()?),
            None => self.record.check(now).err().map(|cause| (cause, true)),
        });
        let Some((cause, is_last)) = found.filter(|(_, is_last)| *is_last || self.differences.is_empty()) else {
            return;
        };
        let which =
            if self.differences.is_empty() { "The first difference" } else { "The first difference in the state" };
        say!("Differs: {}", printable(&cause));
        self.differences.push((printable(&format!("{which} is at {step}: {cause}")), is_last));
        self.stored.take_if(|_| is_last);
    }

    fn sum_up(&self, has_compared_all: bool) {
        let Some(now) = self.run.now() else { return };
        if let Some(state) = scripts::whole_state(now).filter(|_| now.game().about().has_view) {
            say!("\nWhole state: {}", printable(state));
        }
        let standing = now.outcome().map_or_else(|| word(&now.status()), |outcome| word(&outcome));
        let score = now.score().map(|score| format!(" Score: {score}.")).unwrap_or_default();
        say!("\nAt version {}: {standing}. Moves in effect: {}.{score}", now.version(), now.move_count());
        self.differences.iter().for_each(|(difference, _)| say!("{difference}"));
        if has_compared_all && self.differences.is_empty() {
            let has_states = |log: &[LogEntry]| log.iter().all(|entry| entry.state.is_some());
            say!(
                "{}",
                match &self.record.export {
                    None => "These rules and the game's own agree on every stored move.",
                    Some(export) if has_states(&export.log) => "These rules agree with every state in the export.",
                    Some(_) =>
                        "These rules give the export's result. To compare each move, use its line of /v1/exports?states=true.",
                }
            );
        }
    }
}

async fn perform(run: &mut Run, entry: &Entry) -> CliResult {
    let entry = entry.clone();
    run.act(Purpose::Replay, |replay, _| replay.perform_recorded(entry).map(drop)).await
}

/// An entry in words, such as `version 3 (seat 0: move "up")`.
fn describe(entry: &Entry) -> String {
    let LogEntry { version, r#type, seat, by, r#move, count, .. } = entry.into();
    let seat = seat.map(|seat| format!("seat {seat}: ")).unwrap_or_default();
    let detail = r#move.map(|step| format!(" {step:?}")).or(count.map(|count| format!(" {count}"))).unwrap_or_default();
    let by = if by == By::Player { String::new() } else { format!(", by {}", word(&by)) };
    format!("version {version} ({seat}{}{detail}{by})", word(&r#type))
}
