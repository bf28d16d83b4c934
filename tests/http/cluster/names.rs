//! Names that look alike, claimed through different servers.

use serde_json::json;

use super::{at_once, two_servers};
use crate::support::Database;

#[test]
#[ignore = "needs PostgreSQL"]
fn of_two_look_alikes_that_race_one_is_refused() {
    let database = Database::postgres();
    let [one, two] = two_servers(&database.location, &[]);
    for round in 0..30 {
        let (latin, cyrillic) = (format!("Milo {round}"), format!("\u{41c}ilo {round}"));
        let requests = [
            (&*one, "/v1/players", json!({"name": latin})),
            (&*two, "/v1/games", json!({"kind": "2048", "name": cyrillic})),
        ];
        let mut statuses = at_once(requests, |(server, path, body)| server.post(path, body).status);
        statuses.sort_unstable();
        assert_eq!(statuses, [201, 409]);
    }
}
