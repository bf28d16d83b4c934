//! A connection's parameters, from the URL and the `PG*` variables.
//!
//! sqlx ignores what it does not know, so every parameter is judged here first. Any part of a
//! miswritten URL may be a password, so an error repeats no value and no unknown name.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use sqlx::postgres::PgConnectOptions;
use tracing::subscriber::{NoSubscriber, with_default};
use url::Url;

const MALFORMED: &str = "it cannot be read, or it names several hosts; write postgres://USER:PASSWORD@HOST:PORT/DATABASE, \
    with signs such as / ? # @ in the password percent-encoded";

/// The parameters that a PostgreSQL URL may have. The last two restrict nothing, and are ignored.
const ACCEPTED: &str = "host hostaddr port dbname user password application_name options target_session_attrs \
    sslmode sslrootcert sslcert sslkey connect_timeout keepalives";

/// The URL parameters that ask for a protection which sqlx lacks. Each is refused, as a variable too, unless its value
/// is `disable` or `prefer`.
const UNENFORCED: &str = "channel_binding gssencmode require_auth requirepeer requiressl service sslcertmode sslcrl \
    sslcrldir sslnegotiation ssl_min_protocol_version";

pub(super) struct Parameters {
    in_url: BTreeMap<String, String>,
    in_environment: BTreeMap<String, String>,
}

impl Parameters {
    pub(super) fn read(url: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let in_environment = known_names().filter_map(|name| Some((name.into(), variable(&variable_of(name))?)));
        let parameters = Self { in_url: read_url(url)?, in_environment: in_environment.collect() };
        for name in UNENFORCED.split(' ') {
            if !matches!(parameters.get(name), None | Some("disable" | "prefer")) {
                let source = parameters.source(name);
                return Err(format!("turnkeep cannot do what {source} asks; remove it, and use sslmode=verify-full"));
            }
        }
        if parameters.get("host").is_some_and(|host| host.contains(',')) {
            return Err(format!("{} names several hosts; name the primary alone", parameters.source("host")));
        }
        parameters.parsed::<u16>("port", "a number up to 65535")?;
        parameters.parsed::<std::net::IpAddr>("hostaddr", "an IP address")?;
        Ok(parameters)
    }

    /// A parameter's value in the URL, or else in its variable. An empty one counts as none.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.in_url.get(name).or(self.in_environment.get(name)).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(super) fn parsed<T: std::str::FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>, String> {
        self.get(name).map(str::parse).transpose().map_err(|_| format!("{} must be {expected}", self.source(name)))
    }

    /// The name by which the user set a parameter: its own, or that of its environment variable.
    pub(super) fn source(&self, name: &str) -> String {
        if self.in_url.contains_key(name) { name.into() } else { variable_of(name) }
    }

    /// Converts the parameters to sqlx's options, without the checks of TLS. sqlx reads the variables and `~/.pgpass`
    /// itself.
    pub(super) fn connect_options(&self) -> Result<PgConnectOptions, String> {
        let mut query = form_urlencoded::Serializer::new(String::new());
        let mut given = self.in_url.clone();
        // With an address libpq takes no socket, and sqlx would.
        if let Some(address) =
            self.get("hostaddr").filter(|_| self.get("host").is_none_or(|host| host.starts_with('/')))
        {
            given.insert("host".into(), address.into());
        }
        query.extend_pairs(given.iter().filter(|(_, value)| !value.is_empty()));
        // sqlx logs what it does not understand, passwords too.
        with_default(NoSubscriber::new(), || format!("postgres://?{}", query.finish()).parse())
            .map_err(|_| MALFORMED.into())
    }
}

fn known_names() -> impl Iterator<Item = &'static str> {
    ACCEPTED.split(' ').chain(UNENFORCED.split(' '))
}

/// The environment variable for a parameter, such as `PGSSLMODE`. It is wrong for two that only sqlx reads.
fn variable_of(name: &str) -> String {
    format!("PG{}", name.replace('_', "").to_uppercase())
}

fn read_url(text: &str) -> Result<BTreeMap<String, String>, String> {
    // The `url` crate refuses a user without a host, as in `postgres://ada@/games`.
    const NO_HOST: &str = "-";
    let hostless = text.rsplit_once('@').filter(|(_, rest)| rest.is_empty() || rest.starts_with(['/', ':', '?']));
    let text = hostless.map_or(text.into(), |(user, rest)| format!("{user}@{NO_HOST}{rest}"));
    let url = Url::parse(&text).map_err(|_| MALFORMED)?;
    let (host, query) = (url.host_str().filter(|&host| host != NO_HOST).unwrap_or(""), url.query().unwrap_or(""));
    let (path, port) =
        (url.path().trim_start_matches('/'), url.port().map(|port| port.to_string()).unwrap_or_default());
    // A password with a bare sign in it has been taken apart, and would be shown as a host or a name.
    if !url.has_authority()
        || url.fragment().is_some()
        || [host, path].concat().contains(['@', '='])
        || query.contains('@')
    {
        return Err(MALFORMED.into());
    }
    let mut parameters = BTreeMap::new();
    let (user, password) = (url.username(), url.password().unwrap_or(""));
    for (name, part) in [("user", user), ("password", password), ("host", host), ("port", &port), ("dbname", path)] {
        if !part.is_empty() {
            parameters.insert(name.into(), percent_decode_str(part).decode_utf8().map_err(|_| MALFORMED)?.into());
        }
    }
    // As for psql, a plus is itself and no space.
    for ((name, value), number) in form_urlencoded::parse(query.replace('+', "%2B").as_bytes()).zip(1..) {
        if !known_names().any(|known| known == name) {
            return Err(format!("its parameter number {number} is unknown; remove it, or use one of: {ACCEPTED}"));
        }
        parameters.insert(name.into(), value.into());
    }
    Ok(parameters)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(url: &str, variables: &[(&str, &str)]) -> Result<Parameters, String> {
        Parameters::read(url, |name| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into()))
    }

    #[test]
    fn a_host_is_found_wherever_libpq_finds_it() {
        for (url, host, port) in [
            ("postgres://ada:pw@/games?host=/run/pg&port=7", "/run/pg", 7),
            ("postgres://ada:pw@:7/games?host=/run/pg", "/run/pg", 7),
            ("postgres://ada@%2Frun%2Fpg:7/games", "/run/pg", 7),
            ("postgres://ada@%2Frun%2Fpg:7/games?host=db.example", "db.example", 7),
            ("postgres://ada@%2Frun%2Fpg:7/games?hostaddr=127.0.0.1", "127.0.0.1", 7),
            ("postgres://ada@[::1]:7/games", "[::1]", 7),
        ] {
            let options = read(url, &[]).unwrap().connect_options().unwrap();
            let found = options.get_socket().map_or(options.get_host(), |socket| socket.to_str().unwrap());
            assert_eq!((found, options.get_port()), (host, port), "{url}");
            assert_eq!((options.get_username(), options.get_database()), ("ada", Some("games")), "{url}");
        }
    }

    #[test]
    fn a_password_keeps_its_signs() {
        assert_eq!(read("postgres://ada:a+b&c=%2F:@d@db/games", &[]).unwrap().get("password"), Some("a+b&c=/:@d"));
    }

    #[test]
    fn what_cannot_be_enforced_is_refused_by_the_name_that_set_it() {
        for name in UNENFORCED.split(' ') {
            let refusal =
                |source| Some(format!("turnkeep cannot do what {source} asks; remove it, and use sslmode=verify-full"));
            assert_eq!(read(&format!("postgres://db?{name}=require"), &[]).err(), refusal(name));
            let variable = variable_of(name);
            let variables = [(&*variable, "require")];
            assert_eq!(read("postgres://db", &variables).err(), refusal(&variable));
            for value in ["disable", "prefer", ""] {
                assert!(read(&format!("postgres://db?{name}={value}"), &variables).is_ok(), "{name}={value}");
            }
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (url, variables, named) in [
            ("postgres://one:1,two:2/games", &[][..], "it names several hosts"),
            ("postgres:///games?host=one,two", &[], "host names several hosts"),
            ("postgres:///games", &[("PGHOST", "one,two")], "PGHOST names several hosts"),
            ("postgres://db/games", &[("PGPORT", "five")], "PGPORT must be a number"),
            ("postgres://db/games?user=ada&sslmod=require", &[], "parameter number 2 is unknown"),
            ("postgres://db/games?ssl=true", &[], "parameter number 1 is unknown"),
            ("postgres://db/games?user=ada#&sslmode=require", &[], "cannot be read"),
        ] {
            let refusal = read(url, variables).err().unwrap();
            assert!(refusal.contains(named), "{refusal}");
        }
    }
}
