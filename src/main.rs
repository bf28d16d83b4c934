//! The `turnkeep` command.

// Unlike the C library's allocator, it gives memory back after a crowd of streams has gone.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    turnkeep::cli::run(turnkeep::cli::built_in_games())
}
