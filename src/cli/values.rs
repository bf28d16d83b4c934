//! Reading the values of flags: secrets, sizes, times and switches.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::CliResult;
use crate::engine::text::{self, quoted};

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

/// Parses a flag's value unless it is blank. An error quotes the value after `rule`.
pub(super) fn read<T>(value: &Option<String>, rule: &str, parse: fn(&str) -> Option<T>) -> CliResult<Option<T>> {
    let parsed = given(value.as_deref()).map(|text| parse(text).ok_or_else(|| format!("{rule}, not {}", quoted(text))));
    Ok(parsed.transpose()?)
}

pub(super) fn size(text: &str) -> Option<u64> {
    text.parse().ok().map(|size: bytesize::ByteSize| size.0)
}

pub(super) fn time(text: &str) -> Option<Duration> {
    read_duration(text).ok()
}

pub(super) fn read_duration(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(&text.trim().to_lowercase())
        .map_err(|_| "write a number and its unit, such as 90s, 12h or 30d")
}

/// Reads the variable of a flag that is on or off. An empty one is off.
pub(super) fn read_switch(text: &str) -> Result<bool, &'static str> {
    match &*text.trim().to_lowercase() {
        "true" | "t" | "yes" | "y" | "on" | "1" => Ok(true),
        "false" | "f" | "no" | "n" | "off" | "0" | "" => Ok(false),
        _ => Err("write true or false"),
    }
}
