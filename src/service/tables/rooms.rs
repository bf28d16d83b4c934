//! Named rooms, each of which has one unfinished game at a time.

use serde_json::{Map, Value};

use super::Tables;
use crate::engine::{Game, Refusal};
use crate::service::commands::{GameRequest, Opening};
use crate::service::games::Placement;
use crate::service::players::Identity;
use crate::service::tasks::retry_on_conflict;
use crate::service::views::GameView;
use crate::service::{Code, Error, Result};

impl Tables {
    /// A room's name, as it is stored and shown.
    pub(crate) async fn room_key(&self, text: &str) -> Result<String> {
        let (verbatim, key) = crate::service::players::names::room_keys(text)?;
        // A stored room's name may hold invisible characters, or nothing else.
        if key.as_ref() != Ok(&verbatim) && self.store.has_room(&verbatim).await? {
            return Ok(verbatim);
        }
        Ok(key?)
    }

    /// Joins the room's unfinished game, or opens one.
    pub(crate) async fn join_room(&self, room: &str, joiner: &Identity, request: &GameRequest) -> Result<GameView> {
        let room = self.room_key(room).await?;
        let (wanted, place) = self.commands.plan_game(joiner, request).await?;
        let place = Placement { room: Some(room.clone()), ..place };
        retry_on_conflict(|| async {
            let Some(id) = self.store.game_in_room(&room).await? else {
                if wanted.seats() == 1 {
                    return Err(Error::invalid(
                        "a room takes only games for several players; create this game instead",
                    ));
                }
                return self.commands.open_game(joiner, wanted.clone(), place.clone(), Opening::default()).await;
            };
            let Some(live) = self.get_table(id).await? else { return Ok(None) };
            check_match(live.position().game(), &wanted, request)?;
            match self.join(&live, joiner, None).await {
                Err(Error::Refused(Refusal::Finished)) => Ok(None),
                joined => joined.map(Some),
            }
        })
        .await
    }
}

/// Refuses a request for a room whose game has another kind, or another value for an option that the request gives.
fn check_match(playing: &Game, wanted: &Game, request: &GameRequest) -> Result<()> {
    let mismatch = |what: String| {
        Err(Code::RoomMismatch.with(format!("this room's game has {what}; ask for the same, or choose another room")))
    };
    if playing.about().id != wanted.about().id {
        return mismatch(format!("the kind {}", playing.about().id));
    }
    let fields = |options: &str| serde_json::from_str::<Map<String, Value>>(options).unwrap_or_default();
    let (theirs, ours) = (fields(playing.options.get()), fields(wanted.options.get()));
    let given = request.options.as_ref().map(|options| fields(options.get())).unwrap_or_default();
    match given.iter().find(|(name, value)| !value.is_null() && theirs.get(*name) != ours.get(*name)) {
        Some((name, _)) => match theirs.get(name).filter(|value| !value.is_array() && !value.is_object()) {
            Some(value) => mismatch(format!("`{name}` set to {value}")),
            None => mismatch(format!("another `{name}`")),
        },
        None => Ok(()),
    }
}
