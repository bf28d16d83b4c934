//! A game's export, written a page of entries at a time.

use futures_util::{Stream, StreamExt, stream};

use super::{Histories, entries_at_once};
use crate::engine::{ExportWriter, Version, Visibility};
use crate::service::Result;
use crate::service::games::LiveGame;
use crate::service::limits::costs;
use crate::store::Player;

const EXPORT_PAGE: Version = 1024;

impl Histories {
    /// The game's export, in pieces. A fault in the first pages is an error before any piece.
    pub(crate) async fn export(
        &self,
        live: &LiveGame,
        viewer: Option<&Player>,
    ) -> Result<impl Stream<Item = Result<Vec<u8>>> + use<>> {
        let end = live.position();
        let page_length = entries_at_once(&end, EXPORT_PAGE);
        costs::reserve_export(end.size(), end.version() as usize, page_length as usize).await?;
        let mut writer = ExportWriter::new(Visibility::of(&end, viewer.map(|viewer| viewer.id)));
        let mut head = writer.head(&end, self.games.seated(&end, None).await?);
        head.extend(writer.log(&self.store.entries(end.game().origin.id, 1..=end.version().min(page_length)).await?));
        let store = self.store.clone();
        let rest = stream::try_unfold(Some((writer, page_length)), move |progress| {
            let (store, end) = (store.clone(), end.clone());
            async move {
                let Some((mut writer, written)) = progress else { return Ok(None) };
                if written >= end.version() {
                    return Ok(Some((writer.tail(end.game()), None)));
                }
                let page = written + 1..=end.version().min(written + page_length);
                let text = writer.log(&store.entries(end.game().origin.id, page).await?);
                Ok(Some((text, Some((writer, written + page_length)))))
            }
        });
        Ok(stream::iter([Ok(head)]).chain(rest))
    }
}
