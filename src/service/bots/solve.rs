//! Whether a level can be won, and how.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use super::Bots;
use crate::engine::search::{Found, Optimize};
use crate::engine::{AnyKind, MoveText, Position, RulesAccess, json};
use crate::limits;
use crate::model::Player;
use crate::service::commands::GameRequest;
use crate::service::games::LevelChoice;
use crate::service::{Error, Result};

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum SolveStatus {
    Solved,
    /// The search has proved that the level cannot be won.
    Unsolvable,
    /// The search ran out of time or memory.
    Unknown,
}

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Solved {
    status: SolveStatus,
    #[schema(value_type = Option<Vec<String>>)]
    moves: Option<Vec<MoveText>>,
    /// Whether it is proved that no solution is better.
    optimal: bool,
}

impl Bots {
    pub(crate) async fn solve(
        &self,
        player: &Arc<Player>,
        kind: Arc<dyn AnyKind>,
        puzzle: LevelChoice,
        optimize: Optimize,
        time: Duration,
    ) -> Result<Solved> {
        kind.levels()?;
        let offered = kind.search()?.optimizes();
        if optimize != Optimize::None && !offered.contains(&optimize) {
            return Err(Error::invalid(format!("optimize cannot be {} in {}", json::word(&optimize), kind.about().id)));
        }
        if puzzle.level.is_none() && puzzle.map.is_none() {
            return Err(Error::invalid("send `level` or `map`"));
        }
        let request = GameRequest::new(kind, Some(json::raw(&puzzle)));
        let (game, _) = self.commands.plan_game(&player.clone().into(), &request).await?;
        self.commands.help.check(&game).await?;
        let searched = game.clone();
        let is_final = |found: &Option<Found<MoveText>>| match found {
            Some(Found::Solution { optimal, .. }) => *optimal || optimize == Optimize::None,
            other => *other != Some(Found::Unknown),
        };
        let start = move || Position::new(searched.clone(), RulesAccess::to_rust(&*searched.kind)?).ok();
        let found = limits::search(time, move |budget| start()?.search(optimize, budget), is_final).await?;
        self.commands.help.check(&game).await?;
        Ok(match found {
            Some(Found::Solution { moves, optimal }) => {
                Solved { status: SolveStatus::Solved, moves: Some(moves), optimal }
            }
            Some(Found::Unsolvable) => Solved { status: SolveStatus::Unsolvable, moves: None, optimal: false },
            _ => Solved { status: SolveStatus::Unknown, moves: None, optimal: false },
        })
    }
}
