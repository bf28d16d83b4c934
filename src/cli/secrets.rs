//! The two ways to give a secret: as a value, or in a file.

use std::path::Path;
use std::path::PathBuf;

use super::CliResult;
use crate::engine::text;

#[derive(clap::Args)]
pub(super) struct AdminToken {
    /// The bearer token of the admin routes, beside any that `turnkeep admin-token` has made
    #[arg(long, env = "TURNKEEP_ADMIN_TOKEN", hide_env_values = true)]
    admin_token: Option<String>,
    /// A file that holds the admin token; it overrides --admin-token
    #[arg(long, env = "TURNKEEP_ADMIN_TOKEN_FILE")]
    admin_token_file: Option<PathBuf>,
}

impl AdminToken {
    pub(super) fn read(&self) -> CliResult<Option<String>> {
        read_secret("--admin-token", self.admin_token.as_deref(), self.admin_token_file.as_deref())
    }
}

/// Reads a secret from its file if one is given, or else from its flag's value.
pub(super) fn read_secret(flag: &str, value: Option<&str>, file: Option<&Path>) -> CliResult<Option<String>> {
    let Some(path) = file else { return Ok(given(value).map(Into::into)) };
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read {flag}-file {}: {error}", path.display()))?;
    Ok(Some(text::decode(&bytes).trim().to_owned()))
}

/// A flag's value, unless it is blank: Docker Compose passes a variable that is not set as an empty one.
pub(super) fn given(value: Option<&str>) -> Option<&str> {
    value.map(str::trim).filter(|value| !value.is_empty())
}
