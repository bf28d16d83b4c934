//! The `turnkeep` command.

fn main() -> std::process::ExitCode {
    turnkeep::cli::run(turnkeep::cli::built_in_games())
}
