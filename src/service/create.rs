use std::sync::Arc;

use serde_json::value::RawValue;
use uuid::Uuid;

use super::cache::Venue;
use super::draft::{Draft, summary};
use super::{Batch, Error, GameView, Identity, LiveGame, Result, Service};
use crate::engine::{AnyKind, By, Game, Origin, Position, Seed, json};
use crate::store::{GameRecord, NewGame, Write};

pub(crate) struct GameRequest {
    pub(crate) kind: Arc<dyn AnyKind>,
    pub(crate) options: Option<Box<RawValue>>,
    pub(crate) seed: Option<Seed>,
    /// A first batch.
    pub(crate) moves: Option<Batch>,
}

impl Service {
    pub(crate) async fn create_game(&self, creator: &Identity, request: &GameRequest) -> Result<GameView> {
        let about = request.kind.about();
        if request.seed.is_some() && about.has_secrets {
            return Err(Error::invalid(format!(
                "seed cannot be chosen in {}, since it would show what is hidden",
                about.id
            )));
        }
        let origin = Origin {
            id: Uuid::now_v7(),
            seed: request.seed.unwrap_or_else(|| Seed(rand::random())),
            seed_chosen: request.seed.is_some(),
            creator: creator.player().id,
            created_at: self.now(),
        };
        let (options, level) = self.with_level(&*request.kind, request.options.as_deref()).await?;
        let venue = Venue { room: None, level: level.map(Box::new) };
        let game = Game::new(request.kind.clone(), &options, origin.clone())?;
        let mut draft = Draft::new(Position::new(game.clone()), origin.created_at);
        if let Some(batch) = &request.moves {
            draft = draft.play(batch, 0, By::Player).await?;
        }
        let (applied, rejected) = (draft.entries.len(), draft.rejected());
        let (mut first, position) = draft.into_append(None, &venue);
        first.newcomer = creator.newcomer().map(|newcomer| Box::new(newcomer.player.clone()));
        let record = GameRecord {
            origin,
            kind: about.id.into(),
            rules: about.version,
            options: game.options.get().into(),
            room: venue.room.clone(),
            level: venue.level.as_ref().map(|level| json::raw(level).to_string()),
        };
        let new_game = Write::NewGame(Box::new(NewGame { record, summary: summary(&position), first }));

        // Loading the game is storing it, so whoever finds it in a list meanwhile gets this copy.
        let stored = async {
            self.store.write(new_game).await?;
            Ok(LiveGame::new(position, venue))
        };
        let live = self.games.get_or_load(game.origin.id, stored).await?;
        let mut view = self.view(&live, live.now(), Some(creator.player())).await?;
        if request.moves.is_some() {
            view = GameView { applied: Some(applied), rejected: Some(rejected), ..view.with_events() };
        }
        Ok(GameView { token: creator.newcomer().map(|newcomer| newcomer.token.clone()), ..view })
    }
}
