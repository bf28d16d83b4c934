//! Servers behind PgBouncer, and on a database that allows few connections.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::json;
use tempfile::TempDir;
use url::Url;

use super::{at_once, two_servers};
use crate::support::{Database, Process, eventually, pacing, turnkeep};

struct PgBouncer {
    url: String,
    process: Child,
    _folder: TempDir,
}

impl PgBouncer {
    fn before(database: &Database, mode: &str) -> Self {
        let (mut url, folder) = (Url::parse(&database.location).unwrap(), TempDir::new().unwrap());
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let (host, user, password) = (url.host_str().unwrap(), url.username(), url.password().unwrap());
        let target =
            format!("{} = host={host} port={} user={user} password={password}", &url.path()[1..], url.port().unwrap());
        let settings = format!(
            "[databases]\n{target}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = any\npool_mode = {mode}\ndefault_pool_size = 30\n"
        );
        let file = folder.path().join("pgbouncer.ini");
        std::fs::write(&file, settings).unwrap();
        // It refuses to run as root.
        let script = r#"[ "$(id -u)" != 0 ] || set -- -u nobody "$1"; PATH=$PATH:/usr/sbin exec pgbouncer -q "$@""#;
        let process = Command::new("sh").args(["-c", script, "sh"]).arg(file).stdin(Stdio::null()).spawn().unwrap();
        url.set_port(Some(port)).unwrap();
        let started = Self { url: url.into(), process, _folder: folder };
        eventually(|| TcpStream::connect(("127.0.0.1", port)).ok());
        started
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Games go back and forth between the servers, many at once.
fn play_on_both([one, other]: &[Process; 2]) {
    at_once([(); 16], |()| {
        let mut game = pacing(one);
        let mut events = other.stream(&format!("{}/events?after=0", game.path));
        game.act("moves", json!({"move": "right"}));
        assert_eq!(events.next().unwrap()["version"], 1);
        other.twenty48(2).play_out();
    });
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn a_pooler_serves_in_session_mode_and_is_refused_in_transaction_mode() {
    let database = Database::postgres();
    let refusing = PgBouncer::before(&database, "transaction");
    let (started, output) = turnkeep(&["serve", "--bind", "127.0.0.1:0", "--database", &refusing.url], b"");
    assert!(!started && output.contains("transaction mode") && output.contains("direct host"), "{output}");

    let pooler = PgBouncer::before(&database, "session");
    let servers = two_servers(&pooler.url, &[]);
    play_on_both(&servers);
    let token = turnkeep(&["admin-token", "--database", &pooler.url], b"").1;
    servers.iter().for_each(|server| drop(server.with_token(token.trim()).get("/v1/admin/players").ok()));
    drop(servers);
    Process::serve(&pooler.url, &[]).twenty48(2).play_out();
    database.assert_sound();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn servers_keep_to_their_number_of_connections() {
    let database = Database::postgres();
    let servers = two_servers(&database.location, &["--database-connections", "4"]);
    play_on_both(&servers);
    let open =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'turnkeep'";
    assert!((2..=8).contains(&database.number(open)));
}
