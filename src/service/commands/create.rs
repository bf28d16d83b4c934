//! Creating a game.

use std::sync::Arc;

use serde_json::value::RawValue;

use super::batch::Batch;
use super::draft::Draft;
use super::{Commands, SEAT_LAPSE};
use crate::engine::{AnyKind, By, Game, GameId, Origin, Position, Seed, Status};
use crate::limits::{self, Resource, costs, permit};
use crate::scripts::{Mode, Purpose};
use crate::service::games::variants::stored_form;
use crate::service::games::{LiveGame, Placement};
use crate::service::players::Identity;
use crate::service::views::GameView;
use crate::service::{Error, Result};
use crate::store::{Entering, GameRecord, NewGame, Seating, StoreError, Write};

pub(crate) struct GameRequest {
    pub(crate) kind: Arc<dyn AnyKind>,
    pub(crate) options: Option<Box<RawValue>>,
    pub(crate) seed: Option<Seed>,
    /// Moves to play at once in the new game.
    pub(crate) moves: Option<Batch>,
    pub(crate) is_listed: bool,
}

impl GameRequest {
    pub(crate) fn new(kind: Arc<dyn AnyKind>, options: Option<Box<RawValue>>) -> Self {
        Self { kind, options, seed: None, moves: None, is_listed: false }
    }
}

/// The moves, further seats and contest entry that a new game is stored with.
#[derive(Default)]
pub(crate) struct Opening {
    /// The players who take the seats after the creator's.
    pub(crate) others: Vec<Identity>,
    pub(crate) moves: Option<Batch>,
    pub(crate) bots: usize,
    pub(crate) entering: Option<Entering>,
}

impl Commands {
    pub(crate) async fn create(&self, creator: &Identity, request: &GameRequest) -> Result<GameView> {
        let (game, place) = self.plan_game(creator, request).await?;
        self.open_game(creator, game, place, Opening { moves: request.moves.clone(), ..Opening::default() })
            .await?
            .ok_or_else(|| StoreError::Conflict.into())
    }

    /// Checks a request for a new game, and gives the game that it describes without storing it.
    pub(crate) async fn plan_game(&self, creator: &Identity, request: &GameRequest) -> Result<(Arc<Game>, Placement)> {
        let about = request.kind.about();
        let chosen = request.seed.or(self.default_seed);
        if chosen.is_some() && about.has_secrets && self.mode == Mode::Serve {
            return Err(Error::invalid(format!(
                "seed cannot be chosen in {}, since it would show what is hidden",
                about.id
            )));
        }
        let (variant, level) = self.games.variants.of_request(&request.kind, request.options.as_deref()).await?;
        let seed = chosen.unwrap_or_else(|| Seed(rand::random()));
        let origin = Origin {
            seed_chosen: chosen.is_some(),
            is_listed: request.is_listed,
            ..Origin::new(GameId::generate(), seed, creator.player.id, self.games.clock.now())
        };
        Ok((variant.game(origin), Placement::of_level(level)))
    }

    /// Stores a planned game; `None` if its room, its match, its rematch or its deal has a game already.
    pub(crate) async fn open_game(
        &self,
        creator: &Identity,
        game: Arc<Game>,
        place: Placement,
        Opening { others, moves, bots, entering }: Opening,
    ) -> Result<Option<GameView>> {
        let _permit = permit(Resource::Writes)?;
        let started = game.clone();
        let start = self.games.kinds.run(&game, Purpose::Play, |access| Position::new(started, access)).await?;
        let mut draft = Draft::new(start, game.origin.created_at);
        draft.add_player(creator, self.rater.address_key(&game, creator).await?);
        for other in &others {
            draft = Box::pin(self.seat_player(draft, &place, other)).await?;
        }
        if bots > 0 {
            draft = Box::pin(self.seat_bots(draft, &place, bots)).await?;
        }
        draft.next_lapse = matches!(place.seating, Seating::Match(_)).then(|| game.origin.created_at + SEAT_LAPSE);
        if let Some(batch) = moves.clone() {
            limits::reserve_and_offload(costs::snapshots(&draft.position, batch.len())).await?;
            draft = self.run_rules(draft, move |draft, access| draft.play(&batch, Some(0), By::Player, access)).await?;
        }
        let (applied, rejected, summary) =
            (draft.entries.len(), draft.rejected(), self.games.deadlines.summary(&draft.position, draft.next_lapse));
        let actor = Some(creator.player.id);
        draft.effects.extend(self.rater.effect_of_start(Status::Waiting, &draft.position));
        draft.effects.extend(self.events.of_write(Status::Waiting, &draft.position, actor, game.origin.created_at));
        let (first, position) = draft.into_append(None, None, &place);
        // A level's map, and a deal's, is stored once for all its games.
        let is_shared = place.level.is_some() || game.origin.contest.is_some();
        limits::spend_storage(
            costs::STORED_ROW + first.stored_bytes() + if is_shared { 0 } else { game.options.get().len() },
        )?;
        let record = GameRecord {
            origin: game.origin.clone(),
            kind: game.about().id.into(),
            rules: game.about().version,
            options: stored_form(game.options.get()),
            room: place.room.clone(),
            seating: place.seating,
            level: place.level.clone(),
        };
        let new_game =
            Write::NewGame(Box::new(NewGame { record, options: game.options.clone(), summary, first, entering }));

        // Storing the game stands in for loading it, so whoever finds it meanwhile gets this copy.
        let position = Arc::new(position);
        let stored = async { self.store.write(new_game).await.map(|()| LiveGame::new(position.clone(), place)) };
        let live = match self.games.cache.get_or_load(game.origin.id, stored).await {
            Err(StoreError::Conflict) => return Ok(None),
            live => live?,
        };
        self.counters.count(applied, &position);
        let view = self.views.own_view(&live, position, &creator.player).await?.with_token_of(creator);
        Ok(Some(view.with_batch(moves.map(|_| (applied, rejected)))))
    }
}
