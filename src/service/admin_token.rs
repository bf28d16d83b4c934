//! The admin token whose hash is in the database. It is never cached, so a new one works at once on every server.

use sha2::{Digest, Sha256};

use super::Result;
use super::players::TOKEN_PREFIX;
use crate::store::{self, Location, OpenError, Store};

const NAME: &str = "admin_token";
/// What an admin token has after its prefix, which spares the database a lookup for any other token.
const MARK: &str = "admin.";

/// Makes and stores a new admin token, which ends the last stored one.
pub(crate) async fn replace(database: &Location) -> Result<String, OpenError> {
    let token = format!("{TOKEN_PREFIX}{MARK}{}", hex::encode(rand::random::<[u8; 24]>()));
    store::replace_server_value(database, NAME, &Sha256::digest(&token)).await.map(|()| token)
}

pub(crate) async fn is_stored(store: &Store, token: &str) -> Result<bool> {
    Ok(token.strip_prefix(TOKEN_PREFIX).is_some_and(|rest| rest.starts_with(MARK))
        && store.server_value(NAME).await?.is_some_and(|hash| hash == Sha256::digest(token).as_slice()))
}

pub(crate) async fn exists(store: &Store) -> Result<bool> {
    Ok(store.server_value(NAME).await?.is_some())
}
