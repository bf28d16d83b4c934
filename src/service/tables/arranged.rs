//! Games whose players the admin names.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::Tables;
use crate::engine::{AnyKind, PlayerId, json};
use crate::service::commands::{GameRequest, Opening};
use crate::service::players::Identity;
use crate::service::views::GameView;
use crate::service::{Error, Result, Viewer};
use crate::store::StoreError;

impl Tables {
    /// Begins a game with these players in its seats, and shows it as the admin sees it.
    pub(crate) async fn arrange(
        &self,
        kind: Arc<dyn AnyKind>,
        mut options: Map<String, Value>,
        seats: &[PlayerId],
    ) -> Result<GameView> {
        let (least, most) = (kind.about().min_seats, kind.about().max_seats);
        if !(least..=most).contains(&seats.len()) {
            let wanted = if least == most { least.to_string() } else { format!("{least} to {most}") };
            return Err(Error::invalid(format!("seats must hold {wanted} players, not {}", seats.len())));
        }
        if least < most {
            options.entry("players").or_insert(seats.len().into());
        }
        let mut others = Vec::new();
        for (seat, &id) in seats.iter().enumerate() {
            let refused = |cause| Error::invalid(format!("seats: player {id} {cause}"));
            match self.store.player(id).await? {
                _ if seats[..seat].contains(&id) => return Err(refused("stands twice")),
                Some(player) if player.banned || player.has_left() => return Err(refused("is banned or erased")),
                player => others.push(Identity::from(player.ok_or_else(|| refused("does not exist"))?)),
            }
        }
        let first = others.remove(0);
        let (game, place) = self.commands.plan_game(&first, &GameRequest::new(kind, Some(json::raw(&options)))).await?;
        if game.seats() != seats.len() {
            let cause =
                format!("the options make a game for {}, but seats holds {} players", game.seats(), seats.len());
            return Err(Error::invalid(cause));
        }
        let opened = self.commands.open_game(&first, game, place, Opening { others, ..Opening::default() }).await?;
        let live = self.games.get(opened.ok_or(StoreError::Conflict)?.id).await?;
        self.views.view(&live, live.position(), Viewer::Admin).await
    }
}
