//! A connection's parameters, from the URL and the `PG*` variables, read as libpq reads them.
//!
//! sqlx ignores what it does not know, so every parameter is judged here first. Any part of a
//! miswritten URL may be a password, so an error repeats no value and no unknown name.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use sqlx::postgres::PgConnectOptions;
use tracing::subscriber::{NoSubscriber, with_default};

use Support::{Full, Ignored, Only};

const MALFORMED: &str = "it cannot be read; write postgres://USER:PASSWORD@HOST:PORT/DATABASE, \
    with signs such as / ? # @ in the password percent-encoded";

enum Support {
    Full,
    /// Without it, no connection is made that libpq would refuse.
    Ignored,
    /// The values that ask for no more than sqlx does anyway, and the cure for any other.
    Only(&'static [&'static str], &'static str),
}

const VERIFY: &str = "remove it, and use sslmode=verify-full to be sure of the server";
const NO_REVOCATION: &str = "remove it, and replace the authority in sslrootcert if a key is lost";

/// libpq's parameters, each with its variable if it has one.
const PARAMETERS: &[(&str, &str, Support)] = &[
    ("host", "PGHOST", Full),
    ("hostaddr", "PGHOSTADDR", Full),
    ("port", "PGPORT", Full),
    ("dbname", "PGDATABASE", Full),
    ("user", "PGUSER", Full),
    ("password", "PGPASSWORD", Full),
    ("application_name", "PGAPPNAME", Full),
    ("options", "PGOPTIONS", Full),
    ("sslmode", "PGSSLMODE", Full),
    ("sslrootcert", "PGSSLROOTCERT", Full),
    ("sslcert", "PGSSLCERT", Full),
    ("sslkey", "PGSSLKEY", Full),
    ("target_session_attrs", "PGTARGETSESSIONATTRS", Full),
    ("channel_binding", "PGCHANNELBINDING", Only(&["disable", "prefer"], VERIFY)),
    ("gssencmode", "PGGSSENCMODE", Only(&["disable", "prefer"], VERIFY)),
    ("require_auth", "PGREQUIREAUTH", Only(&[], VERIFY)),
    (
        "requirepeer",
        "PGREQUIREPEER",
        Only(&[], "remove it, and keep the socket in a folder that only PostgreSQL can write"),
    ),
    ("sslcrl", "PGSSLCRL", Only(&[], NO_REVOCATION)),
    ("sslcrldir", "PGSSLCRLDIR", Only(&[], NO_REVOCATION)),
    ("sslcertmode", "PGSSLCERTMODE", Only(&["allow"], "remove it; a certificate is offered if sslcert names one")),
    ("sslnegotiation", "PGSSLNEGOTIATION", Only(&["postgres"], "remove it")),
    ("sslsni", "PGSSLSNI", Only(&["1"], "remove it; the host's name is always sent")),
    ("sslpassword", "", Only(&[], "remove it, and decrypt the key with `openssl pkey`")),
    (
        "ssl_min_protocol_version",
        "PGSSLMINPROTOCOLVERSION",
        Only(&["TLSv1", "TLSv1.1", "TLSv1.2"], "set it in postgresql.conf instead"),
    ),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", Only(&["TLSv1.3"], "set it in postgresql.conf instead")),
    ("min_protocol_version", "PGMINPROTOCOLVERSION", Only(&["3.0"], "remove it")),
    ("service", "PGSERVICE", Only(&[], "remove it, and write the service's settings into the URL")),
    ("passfile", "", Only(&[], "name the file in PGPASSFILE instead")),
    ("replication", "", Only(&["0", "false", "no", "off"], "remove it")),
    ("client_encoding", "", Ignored),
    ("connect_timeout", "", Ignored),
    ("fallback_application_name", "", Ignored),
    ("gssdelegation", "", Ignored),
    ("gsslib", "", Ignored),
    ("keepalives", "", Ignored),
    ("keepalives_count", "", Ignored),
    ("keepalives_idle", "", Ignored),
    ("keepalives_interval", "", Ignored),
    ("krbsrvname", "", Ignored),
    ("load_balance_hosts", "", Ignored),
    ("max_protocol_version", "", Ignored),
    ("sslcompression", "", Ignored),
    ("tcp_user_timeout", "", Ignored),
    // This one is sqlx's own.
    ("statement-cache-capacity", "", Ignored),
];

pub(super) struct Parameters {
    in_url: BTreeMap<String, String>,
    in_environment: BTreeMap<&'static str, String>,
}

impl Parameters {
    /// Refuses what libpq refuses, and what it would enforce but sqlx cannot.
    pub(crate) fn read(url: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let with_variables = PARAMETERS.iter().filter(|(_, variable_name, _)| !variable_name.is_empty());
        let mut in_environment: BTreeMap<_, _> =
            with_variables.filter_map(|(name, variable_name, _)| Some((*name, variable(variable_name)?))).collect();
        if variable("PGREQUIRESSL").is_some_and(|value| value.starts_with('1')) {
            in_environment.entry("sslmode").or_insert_with(|| "require".into());
        }
        let parameters = Self { in_url: read_url(url)?, in_environment };
        for (name, _, support) in PARAMETERS {
            if let (Only(values, cure), Some(value)) = (support, parameters.get(name))
                && !values.contains(&value)
            {
                return Err(format!("turnkeep cannot do what {} asks; {cure}", parameters.source(name)));
            }
        }
        for name in ["host", "hostaddr", "port"] {
            if parameters.get(name).is_some_and(|value| value.contains(',')) {
                return Err(several_hosts(parameters.source(name)));
            }
        }
        parameters.parsed::<u16>("port", "a number up to 65535")?;
        parameters.parsed::<std::net::IpAddr>("hostaddr", "an IP address")?;
        Ok(parameters)
    }

    /// The URL's value, or else the variable's. An empty one counts as none.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.in_url.get(name).or(self.in_environment.get(name)).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(super) fn parsed<T: std::str::FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>, String> {
        self.get(name).map(str::parse).transpose().map_err(|_| format!("{} must be {expected}", self.source(name)))
    }

    /// What the user wrote to set a parameter: its name, or that of its variable.
    pub(super) fn source<'a>(&self, name: &'a str) -> &'a str {
        let variable = PARAMETERS.iter().find(|(known, ..)| *known == name).map(|(_, variable, _)| *variable);
        variable.filter(|_| !self.in_url.contains_key(name)).unwrap_or(name)
    }

    /// Everything but the checks of TLS. sqlx reads the variables and `~/.pgpass` itself.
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

/// Not by the `url` crate, which refuses a user without a host, as in `postgres://ada@/games`.
fn read_url(url: &str) -> Result<BTreeMap<String, String>, String> {
    let (_, rest) = url.trim().split_once("://").ok_or(MALFORMED)?;
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, path) = place.split_once('/').unwrap_or((place, ""));
    // A password with a bare sign in it would be taken apart, and shown as a host or a name.
    if rest.contains('#') || path.contains(['@', '=']) || query.contains('@') {
        return Err(MALFORMED.into());
    }
    let (credentials, address) = authority.rsplit_once('@').unwrap_or(("", authority));
    if address.contains(',') {
        return Err(several_hosts("it"));
    }
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let (host, port) = address.rsplit_once(':').filter(|_| !address.ends_with(']')).unwrap_or((address, ""));
    if host.contains([':', '=']) && !host.starts_with('[') || !port.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(MALFORMED.into());
    }
    let mut parameters = BTreeMap::new();
    for (name, part) in [("user", user), ("password", password), ("host", host), ("port", port), ("dbname", path)] {
        if !part.is_empty() {
            parameters.insert(name.into(), percent_decode_str(part).decode_utf8().map_err(|_| MALFORMED)?.into());
        }
    }
    // Unlike a form, libpq reads a plus as itself.
    for ((name, value), number) in form_urlencoded::parse(query.replace('+', "%2B").as_bytes()).zip(1..) {
        let (name, value) = without_alias(&name, &value);
        if !PARAMETERS.iter().any(|(known, ..)| *known == name) && !name.starts_with("options[") {
            return Err(format!("its parameter number {number} is unknown; correct its spelling, or remove it"));
        }
        // sqlx adds up repeated `options`.
        let earlier = parameters.get(name).filter(|_| name == "options");
        parameters.insert(name.into(), earlier.map_or_else(|| value.into(), |earlier| format!("{earlier} {value}")));
    }
    Ok(parameters)
}

/// The first two spellings are libpq's, and the others sqlx's.
fn without_alias<'a>(name: &'a str, value: &'a str) -> (&'a str, &'a str) {
    match name {
        "ssl" if value == "true" => ("sslmode", "require"),
        "requiressl" => ("sslmode", if value.starts_with('1') { "require" } else { "prefer" }),
        "ssl-mode" => ("sslmode", value),
        "ssl-root-cert" | "ssl-ca" => ("sslrootcert", value),
        "ssl-cert" => ("sslcert", value),
        "ssl-key" => ("sslkey", value),
        _ => (name, value),
    }
}

fn several_hosts(source: &str) -> String {
    format!(
        "{source} names several hosts, and turnkeep connects to one; name the primary, or an address that follows it"
    )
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
        for (name, variable, support) in PARAMETERS {
            let Only(values, cure) = support else { continue };
            let refusal = |source| Some(format!("turnkeep cannot do what {source} asks; {cure}"));
            assert_eq!(read(&format!("postgres://db?{name}=require"), &[]).err(), refusal(name));
            let variables = [(*variable, "require")];
            assert_eq!(read("postgres://db", &variables).err(), refusal(variable).filter(|_| !variable.is_empty()));
            for value in values.iter().chain(&[""]) {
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
            ("postgres://db/games?user=ada#&sslmode=require", &[], "cannot be read"),
        ] {
            let refusal = read(url, variables).err().unwrap();
            assert!(refusal.contains(named), "{refusal}");
        }
    }
}
