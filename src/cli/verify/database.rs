//! Checks every stored game, and every leaderboard entry.

use std::time::Instant;

use crate::cli::{CliResult, inspect, progress_bar};
use crate::engine::Catalog;
use crate::service::Finding;
use crate::store::Location;

pub(in crate::cli) async fn verify(catalog: Catalog, database: &Location) -> CliResult {
    let service = inspect(catalog, database).await?;
    let (bar, started) = (progress_bar(service.store.count_games().await?, "games"), Instant::now());
    let (mut games, mut entries, mut faults) = (0_u64, 0_u64, 0_u64);
    let report = |finding| {
        bar.inc(1);
        match finding {
            Finding::Sound(length) => (games, entries) = (games + 1, entries + u64::from(length)),
            Finding::Fault(fault) => {
                faults += 1;
                bar.suspend(|| say!("{fault}"));
            }
        }
    };
    let audited = service.audit().run(report).await;
    bar.finish_and_clear();
    service.store.close().await;
    audited?;
    say!(
        "Games that hold: {games}. Moves and other entries replayed: {entries}, at {:.0} a second.",
        entries as f64 / started.elapsed().as_secs_f64()
    );
    if faults > 0 {
        return Err(format!("faults found: {faults}").into());
    }
    say!("Every leaderboard entry follows from them.");
    Ok(())
}
