//! What viewers are shown of games: the game object, its drawing, and lists.

mod game;
mod listing;
mod turns;

pub(crate) use game::{GameView, Rejected};

use std::sync::Arc;

use futures_util::future::try_join_all;
use serde_json::value::RawValue;

use super::games::{Games, LiveGame};
use super::levels::Levels;
use super::{Result, Viewer};
use crate::engine::export::Seated;
use crate::engine::{Drawing, PlayerId, Position, Seat};
use crate::model::Player;
use crate::scripts::Purpose;
use crate::store::Store;

/// Shows games as one viewer may see them.
pub(crate) struct GameViews {
    pub(super) games: Arc<Games>,
    pub(super) levels: Arc<Levels>,
    pub(super) store: Store,
}

impl GameViews {
    pub(crate) async fn drawing(&self, game: &GameView) -> Result<Drawing> {
        let (position, visibility) = (game.position.clone(), game.visibility);
        let names: Vec<_> = game.players.iter().map(|player| player.name.clone()).collect();
        let draw =
            move |access| visibility.drawing(&position, &names.iter().map(String::as_str).collect::<Vec<_>>(), access);
        self.games.kinds.run(game.position.game(), Purpose::Play, draw).await
    }

    /// The board as text, or if a script cannot draw it, the state and why.
    pub(crate) async fn text_or_state(&self, game: &GameView) -> String {
        let state = game.state.as_deref().map_or("", RawValue::get);
        self.drawing(game).await.map_or_else(|error| format!("{state}\nnot drawn: {error}\n"), |drawing| drawing.text)
    }

    pub(crate) async fn view(&self, live: &LiveGame, position: Arc<Position>, viewer: Viewer) -> Result<GameView> {
        self.view_knowing(live, position, viewer, None).await
    }

    /// Shows a position to one of its players, whose row is at hand and need not be looked up.
    pub(crate) async fn own_view(&self, live: &LiveGame, position: Arc<Position>, player: &Player) -> Result<GameView> {
        self.view_knowing(live, position, Viewer::Player(player.id), Some(player)).await
    }

    async fn view_knowing(
        &self,
        live: &LiveGame,
        position: Arc<Position>,
        viewer: Viewer,
        known: Option<&Player>,
    ) -> Result<GameView> {
        let visibility = self.games.visibility(&position, viewer).await?;
        let players = self.seated(&position, viewer, known).await?;
        let mut game = GameView::of(position, &live.place, players, visibility);
        if let Some(seat) =
            game.turn.filter(|_| game.turn_deadline.is_some() && game.version == live.position().version())
        {
            let deadlines = &self.games.deadlines;
            game.turn_deadline = deadlines.out_of_time(&game.position, seat).map(|(time, _)| time);
            if let Some((clocks, pause)) = game.clocks.as_mut().zip(deadlines.unrecorded_pause(&game.position)) {
                game.turns.iter().for_each(|seat| clocks[seat] += pause.as_millis() as i64);
            }
        }
        if let Some(level) = &live.place.level {
            game.level = Some(self.levels.place_now(level, viewer).await?);
        }
        Ok(game)
    }

    /// The players in the game, under their present names. `known` spares looking one of them up.
    pub(crate) async fn seated(
        &self,
        position: &Position,
        viewer: Viewer,
        known: Option<&Player>,
    ) -> Result<Vec<Seated>> {
        let look_up = async |(seat, id): (Seat, Option<PlayerId>)| {
            let details = |player: &Player| (viewer.name_of(player).to_owned(), player.bot);
            let (name, bot) = match (id, known) {
                // A bot goes by its seat, but people do not count from 0.
                (None, _) => (format!("bot {}", if seat == 0 { position.game().seats() } else { seat }), true),
                (Some(id), Some(known)) if id == known.id => details(known),
                (Some(id), _) => {
                    self.store.player(id).await?.as_deref().map_or((Player::DELETED_NAME.into(), false), details)
                }
            };
            Ok(Seated { seat, id, name, bot, server_bot: id.is_none(), retired: position.retired().contains(&seat) })
        };
        // All at once, so that the seats share one round trip to the database.
        try_join_all(position.occupants().enumerate().map(look_up)).await
    }
}
