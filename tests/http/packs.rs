//! Packs that their owners change.

use serde_json::{Value, json};

use crate::support::{Client, TestServer, corridors, text, with_admin};

fn upload(owner: &Client, query: &str, file: Value) -> (String, String) {
    let id = text(&owner.post(&format!("/v1/packs?kind=sokoban{query}"), file).ok()["id"]).to_owned();
    (format!("/v1/packs/{id}"), id)
}

#[test]
fn an_old_games_options_play_the_level_that_its_number_once_held() {
    let server = TestServer::start();
    let (ada, _) = server.player("ada");
    let mut file = corridors("Mine", &["short", "long"]);
    let (path, id) = upload(&ada, "", file.clone());
    let play = |options: &Value| ada.post("/v1/games", json!({"kind": "sokoban", "options": options}));
    let [mut short, mut long] =
        [1, 2].map(|number| ada.seat_in(play(&json!({"level": format!("{id}/{number}")})).ok()));
    let by_id = ada.seat_in(play(&json!({"level": short["level"]["id"]})).ok());

    file["levels"] = json!([{"title": "mended", "map": file["levels"][1]["map"]}]);
    file["name"] = Value::Null;
    assert_eq!(ada.send("PUT", &path, file.to_string()).ok()["name"], "Mine");
    assert_eq!(
        (short.fetch()["level"]["title"].clone(), long.fetch()["level"]["title"].clone()),
        (Value::Null, json!("mended"))
    );
    for old in [&short, &long, &by_id] {
        let again = play(&old["options"]).ok();
        assert_eq!(
            [&again["options"], &again["level"], &again["leaderboards"]],
            [&old["options"], &old.get("").ok()["level"], &old["leaderboards"]]
        );
    }
    play(&json!({"level": format!("{id}/2"), "map": short["options"]["map"]})).problem(422, "invalid", "level");
    assert_eq!(ada.get(&format!("{path}/levels?maps=true")).ok()["items"][0]["map"], long["options"]["map"]);

    ada.send("PUT", &path, "no level").problem(422, "invalid", "");
    assert_eq!(
        (ada.get(&path).ok()["level_count"].clone(), ada.delete(&path), ada.delete(&path)),
        (json!(1), 204, 404)
    );
    assert_eq!(long.act("moves", json!({"moves": "rr"}))["outcome"], "won");
    long.assert_verifies();
}

#[test]
fn only_its_uploader_changes_a_pack() {
    let (server, admin) = with_admin(|_| ());
    let ((ada, _), (bo, _)) = (server.player("ada"), server.player("bo"));
    let (path, _) = upload(&ada, "", corridors("Mine", &["a"]));
    for (client, path, status) in
        [(&bo, &*path, 403), (&admin, &path, 403), (&server, &path, 401), (&ada, "/v1/packs/sokoban-starter", 403)]
    {
        assert_eq!(["PUT", "PATCH", "DELETE"].map(|method| client.send(method, path, "{}").status), [status; 3]);
    }
    let edit = |body| ada.patch(&path, body).ok();
    assert_eq!(edit(json!({"author": " Ada\n"}))["author"], "Ada");
    assert_eq!(
        (edit(json!({"name": "Ours"}))["author"].clone(), edit(json!({"author": null}))["name"].clone()),
        (json!("Ada"), json!("Ours"))
    );
    assert_eq!(ada.get(&path).ok()["author"], Value::Null);
    ada.patch(&path, json!({"name": " "})).problem(422, "invalid", "name");
}

#[test]
fn packs_are_found_by_uploader_and_name_even_if_an_earlier_release_stored_them() {
    let mut server = TestServer::start();
    let ((ada, id), (bo, _)) = (server.player("ada"), server.player("bo"));
    for (owner, name) in [(&ada, json!("Übung 1")), (&bo, json!("ÜBUNG 2")), (&ada, Value::Null)] {
        upload(owner, "&fallback_name=file.sok", json!({"name": name, "levels": corridors("", &["a"])["levels"]}));
    }
    server.restart(|database| database.execute("UPDATE packs SET name_key = NULL"));
    let found = |query: &str| {
        server
            .items(&format!("/v1/packs?{query}"), 1)
            .iter()
            .map(|pack| text(&pack["name"]).to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(found("name=%C3%BCb&sort=newest"), ["ÜBUNG 2", "Übung 1"]);
    assert_eq!(found(&format!("uploader={id}&kind=sokoban")), ["Übung 1", "file.sok"]);
}

#[test]
fn a_quota_bounds_one_players_packs_together() {
    let (server, _) = with_admin(|settings| settings.pack_quota = 400);
    let ((ada, _), (bo, _)) = (server.player("ada"), server.player("bo"));
    let (path, _) = upload(&ada, "", corridors("A", &["a", "b"]));
    ada.post("/v1/packs?kind=sokoban", corridors("B", &["a", "b"])).problem(409, "quota_exceeded", "delete");
    ada.send("PUT", &path, corridors("A", &["a"; 4]).to_string()).problem(409, "quota_exceeded", "delete");
    assert_eq!(ada.send("PUT", &path, corridors("A", &["a"; 3]).to_string()).ok()["level_count"], 3);
    upload(&bo, "", corridors("B", &["a", "b"]));
    assert_eq!(ada.delete(&path), 204);
    upload(&ada, "", corridors("B", &["a", "b"]));
}
