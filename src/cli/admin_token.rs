//! The two ways to give the admin token.

use std::path::PathBuf;

use super::Outcome;
use crate::engine::text;

#[derive(clap::Args)]
pub(super) struct AdminToken {
    /// The bearer token of the admin routes; without one there are none
    #[arg(long, env = "TURNKEEP_ADMIN_TOKEN", hide_env_values = true)]
    admin_token: Option<String>,
    /// A file that holds the admin token; it overrides --admin-token
    #[arg(long, env = "TURNKEEP_ADMIN_TOKEN_FILE")]
    admin_token_file: Option<PathBuf>,
}

impl AdminToken {
    pub(super) fn read(&self) -> Outcome<Option<String>> {
        Ok(match &self.admin_token_file {
            Some(path) => {
                let bytes = std::fs::read(path)
                    .map_err(|error| format!("cannot read --admin-token-file {}: {error}", path.display()))?;
                Some(text::decode(&bytes).trim().to_owned())
            }
            // Compose passes a variable that is not set as an empty one.
            None => self.admin_token.as_deref().map(str::trim).filter(|token| !token.is_empty()).map(Into::into),
        })
    }
}
