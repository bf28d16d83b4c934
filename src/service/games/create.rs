use std::sync::Arc;

use serde_json::value::RawValue;
use uuid::Uuid;

use super::cache::RoomAndLevel;
use super::draft::Draft;
use super::variants::stored_form;
use crate::engine::{AnyKind, By, Game, Origin, Position, Seed, json};
use crate::service::limits::{Resource, permit};
use crate::service::timers::summary;
use crate::service::{Batch, Error, GameView, Identity, LiveGame, Result, Service};
use crate::store::{GameRecord, NewGame, StoreError, Write};

pub(crate) struct GameRequest {
    pub(crate) kind: Arc<dyn AnyKind>,
    pub(crate) options: Option<Box<RawValue>>,
    pub(crate) seed: Option<Seed>,
    /// A first batch.
    pub(crate) moves: Option<Batch>,
}

impl Service {
    pub(crate) async fn create_game(&self, creator: &Identity, request: &GameRequest) -> Result<GameView> {
        let (game, place) = self.plan_game(creator, request).await?;
        self.open_game(creator, game, place, request.moves.as_ref()).await?.ok_or_else(|| StoreError::Conflict.into())
    }

    /// Checks a request, and gives the game that it describes.
    pub(crate) async fn plan_game(
        &self,
        creator: &Identity,
        request: &GameRequest,
    ) -> Result<(Arc<Game>, RoomAndLevel)> {
        let about = request.kind.about();
        if request.seed.is_some() && about.has_secrets {
            return Err(Error::invalid(format!(
                "seed cannot be chosen in {}, since it would show what is hidden",
                about.id
            )));
        }
        let (variant, level) = self.variant_for(&request.kind, request.options.as_deref()).await?;
        let origin = Origin {
            id: Uuid::now_v7(),
            seed: request.seed.unwrap_or_else(|| Seed(rand::random())),
            seed_chosen: request.seed.is_some(),
            creator: creator.player().id,
            created_at: self.now(),
        };
        Ok((variant.game(origin), RoomAndLevel { room: None, level: level.map(Box::new) }))
    }

    /// Stores a planned game; `None` if its room has a game already.
    pub(super) async fn open_game(
        &self,
        creator: &Identity,
        game: Arc<Game>,
        place: RoomAndLevel,
        moves: Option<&Batch>,
    ) -> Result<Option<GameView>> {
        let _permit = permit(Resource::Writes)?;
        let mut draft = Draft::new(Position::new(game.clone()), game.origin.created_at);
        draft.admit(creator);
        if let Some(batch) = moves {
            draft = draft.play(batch, 0, By::Player).await?;
        }
        let (applied, rejected) = (draft.entries.len(), draft.rejected());
        let (first, position) = draft.into_append(None, &place);
        let record = GameRecord {
            origin: game.origin.clone(),
            kind: game.about().id.into(),
            rules: game.about().version,
            options: stored_form(game.options.get()),
            room: place.room.clone(),
            level: place.level.as_ref().map(|level| json::raw(level).to_string()),
        };
        let new_game = Write::NewGame(Box::new(NewGame {
            record,
            options: game.options.clone(),
            summary: summary(&position),
            first,
        }));

        // Storing the game stands in for loading it, so whoever finds it meanwhile gets this copy.
        let position = Arc::new(position);
        let stored = async { self.store.write(new_game).await.map(|()| LiveGame::new(position.clone(), place)) };
        let live = match self.games.get_or_load(game.origin.id, stored).await {
            Err(StoreError::Conflict) => return Ok(None),
            live => live?,
        };
        self.counters.count(applied, &position);
        let view = self.view(&live, position, Some(creator.player())).await?.with_token_of(creator);
        Ok(Some(if moves.is_some() { view.with_batch(applied, rejected) } else { view }))
    }
}
