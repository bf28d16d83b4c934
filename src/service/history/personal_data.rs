//! All that is stored about one player: the player, then each game's export, then each pack.

use std::sync::Arc;

use serde_json::json;
use serde_json::value::RawValue;

use super::bulk::BulkExport;
use super::{ExportFilter, Histories, Lines};
use crate::engine::levels::MAX_LEVELS;
use crate::engine::{GameId, Timestamp, json};
use crate::limits::{self, costs};
use crate::model::{GameFilter, Pack, PackFilter, PackLevel, Player, Subscription};
use crate::service::players::{AccountView, SessionView};
use crate::service::ranking::ratings::RatingView;
use crate::service::{Result, Viewer, catching_panics};
use crate::store::Store;

pub(crate) struct PersonalData {
    store: Store,
    player: Option<Vec<u8>>,
    games: Option<BulkExport>,
    packs: PackFilter,
    last_pack: Option<(Timestamp, String)>,
}

#[derive(serde::Serialize)]
struct PackLine {
    #[serde(flatten)]
    pack: Pack,
    levels: Vec<LevelLine>,
}

#[derive(serde::Serialize)]
struct LevelLine {
    number: u32,
    title: Option<String>,
    author: Option<String>,
    map: Option<Box<RawValue>>,
}

impl Histories {
    pub(crate) async fn personal_data(self: &Arc<Self>, player: &Player) -> Result<PersonalData> {
        let (store, id) = (&self.store, player.id);
        let identity = |(issuer, subject): (String, String)| json!({"issuer": (!issuer.is_empty()).then_some(issuer), "subject": subject});
        let mut account = json!(AccountView::of(player, Viewer::Admin));
        account["sessions"] = json!(SessionView::all_of(player, None));
        let subscription = |own: &Subscription| json!({"session": own.session, "endpoint": own.endpoint, "created_at": own.created_at});
        account["push_subscriptions"] = store.subscriptions(id).await?.iter().map(subscription).collect();
        account["identities"] = store.identities(id).await?.into_iter().map(identity).collect();
        account["ratings"] = store
            .ratings(id, "", u32::MAX as usize)
            .await?
            .into_iter()
            .map(|last| json!(RatingView::from(last)))
            .collect();
        account["solved_levels"] = store.solved_levels(id).await?.into();
        let games =
            ExportFilter { games: GameFilter { player: Some(id), ..GameFilter::default() }, ..ExportFilter::default() };
        Ok(PersonalData {
            store: store.clone(),
            player: Some(line(&account)),
            games: Some(self.export_all(games, Viewer::Player(id))),
            packs: PackFilter { uploader: Some(id), with_hidden: true, ..PackFilter::default() },
            last_pack: None,
        })
    }
}

impl Lines for PersonalData {
    async fn next_text(&mut self) -> Result<Option<Vec<u8>>> {
        if let Some(player) = self.player.take() {
            return Ok(Some(player));
        }
        if let Some(games) = &mut self.games {
            match catching_panics(games.next_text()).await.flatten() {
                Ok(None) => {}
                // This download cannot be resumed, so one game must not keep the rest from its player.
                Err(error) if error.is_of_one_game() => {
                    let line_end = games.pass_game().then_some(b'\n');
                    return Ok(Some(
                        line_end
                            .into_iter()
                            .chain(line(&json!({"id": games.game(), "unreadable": error.to_string()})))
                            .collect(),
                    ));
                }
                text => return text,
            }
        }
        self.games = None;
        let last = self.last_pack.as_ref().map(|(time, id)| (*time, &**id));
        let Some(pack) = self.store.packs(&self.packs, last, 1).await?.pop() else { return Ok(None) };
        self.last_pack = Some((pack.created_at, pack.id.clone()));
        limits::reserve_anew_and_offload(0).await?;
        limits::reserve_and_offload(costs::pack(pack.level_count as usize, self.store.pack_map_bytes(&pack.id).await?))
            .await?;
        let level = |(PackLevel { number, title, author, map }, _)| LevelLine {
            number,
            title,
            author,
            map: RawValue::from_string(map.json).ok(),
        };
        let levels =
            self.store.pack_levels(&pack.id, 0, MAX_LEVELS, None, u32::MAX).await?.into_iter().map(level).collect();
        Ok(Some(line(&PackLine { pack, levels })))
    }

    fn game(&self) -> Option<GameId> {
        self.games.as_ref()?.game()
    }
}

fn line(value: &impl serde::Serialize) -> Vec<u8> {
    format!("{}\n", json::raw(value)).into_bytes()
}
