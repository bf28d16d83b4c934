//! The same URLs given to psql and to turnkeep, with certificates by the PostgreSQL manual's recipes.

use std::process::{Command, Output};

use tempfile::TempDir;

use super::OwnPostgres;
use crate::support::Process;
use Verdict::{BothConnect, BothRefuse, OnlyPsqlConnects};

/// `good` follows docs/postgres.md, and `own`, `root` and `signed` follow the manual.
const CERTIFICATES: &str = "
    request() { name=$1 subject=$2; shift 2; openssl req -new -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout $name.key -subj /CN=$subject \"$@\"; }
    request own localhost -x509 -out own.crt
    request root root -x509 -out root.crt
    request wrong wrong -x509 -out wrong.crt
    request signed localhost -out signed.csr
    openssl x509 -req -in signed.csr -CA root.crt -CAkey root.key -CAcreateserial -out signed.crt
    request good localhost -x509 -CA root.crt -CAkey root.key -out good.crt \
        -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost
    cp root.crt a+b.crt
    cp good.key open.key && chmod 644 open.key
    for home in root wrong; do mkdir -p $home-home/.postgresql && cp $home.crt $home-home/.postgresql/root.crt; done";

/// With the words that turnkeep's error must hold.
#[derive(Clone, Copy)]
enum Verdict {
    BothConnect,
    BothRefuse(&'static str),
    OnlyPsqlConnects(&'static str),
}

struct Comparison {
    postgres: OwnPostgres,
    url: String,
}

impl Comparison {
    /// A server with one of the certificates, or with `None` without TLS.
    fn with_certificate(name: Option<&str>) -> Self {
        let postgres = OwnPostgres(TempDir::new().unwrap());
        let comparison = Self { url: postgres.run("start").replace("127.0.0.1", "localhost"), postgres };
        drop(Process::serve(&comparison.url, &[]));
        comparison.shell(CERTIFICATES);
        comparison.shell(&match name {
            Some(name) => format!("cat {name}.crt >data/server.crt; cat {name}.key >data/server.key"),
            None => "echo 'ssl = off' >>data/postgresql.conf".into(),
        });
        comparison.postgres.run("crash");
        comparison.postgres.run("start");
        comparison
    }

    fn shell(&self, script: &str) -> String {
        let output = self.run("bash", &["-ec", script], None);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn run(&self, program: &str, arguments: &[&str], variable: Option<(&str, &str)>) -> Output {
        let (mut command, folder) = (Command::new(program), self.postgres.0.path());
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", folder).envs(variable);
        command.args(arguments).current_dir(folder).output().unwrap()
    }

    /// Each case is a query, with or without a `VARIABLE=value` and a space before it.
    fn check(&self, cases: &[(&str, Verdict)]) {
        for &(case, verdict) in cases {
            let (variable, query) = case.split_once(' ').unwrap_or(("", case));
            self.check_url(&format!("{}?{query}", self.url), variable.split_once('='), verdict);
        }
    }

    fn check_url(&self, url: &str, variable: Option<(&str, &str)>, verdict: Verdict) {
        let psql = self.run("psql", &["--no-password", "--command", "SELECT 1", url], variable);
        let ours = self.run(env!("CARGO_BIN_EXE_turnkeep"), &["verify", "--database", url], variable);
        let (expected, words) = match verdict {
            BothConnect => ([true, true], ""),
            BothRefuse(words) => ([false, false], words),
            OnlyPsqlConnects(words) => ([true, false], words),
        };
        let error = String::from_utf8_lossy(&ours.stderr);
        assert_eq!([psql.status.success(), ours.status.success()], expected, "{variable:?} {url}: {psql:?} {error}");
        assert!(error.contains(words) && !error.contains("test-password"), "{variable:?} {url}: {error}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_url_connects_that_psql_refuses() {
    let server = Comparison::with_certificate(Some("good"));
    let untrusted = BothRefuse("the authority that signed it");
    server.check(&[
        ("", BothConnect),
        ("sslmode=require", BothConnect),
        ("sslmode=require&sslrootcert=root.crt", BothConnect),
        ("sslmode=verify-ca&sslrootcert=root.crt", BothConnect),
        ("sslmode=verify-full&sslrootcert=root.crt", BothConnect),
        ("HOME=root-home sslmode=verify-full", BothConnect),
        ("sslmode=verify-full&sslrootcert=root.crt&hostaddr=127.0.0.1", BothConnect),
        ("sslmode=require&sslrootcert=wrong.crt", untrusted),
        ("sslmode=verify-ca&sslrootcert=wrong.crt", untrusted),
        ("ssl=true&sslrootcert=wrong.crt", BothRefuse("parameter number 1 is unknown")),
        ("PGSSLROOTCERT=wrong.crt sslmode=require", untrusted),
        ("HOME=wrong-home sslmode=require", untrusted),
        ("sslmode=verify-full", untrusted),
        ("sslrootcert=wrong.crt", OnlyPsqlConnects("the authority that signed it")),
        ("sslmode=verify-ca", BothRefuse("needs sslrootcert")),
        ("sslmode=verify-full&sslrootcert=missing.crt", BothRefuse("sslrootcert cannot be used")),
        ("sslmode=verify-full&sslrootcert=root.crt&host=127.0.0.1", BothRefuse("subjectAltName")),
        ("sslmode=verify-ca&sslrootcert=root.crt&host=127.0.0.1", OnlyPsqlConnects("hostaddr=ADDRESS")),
        ("sslmode=require&sslcert=good.crt&sslkey=good.key", BothConnect),
        ("sslmode=require&sslcert=good.crt&sslkey=open.key", BothRefuse("chmod 600")),
        ("PGSSLMODE=verify_full ", BothRefuse("PGSSLMODE must be")),
        ("sslmod=verify-full", BothRefuse("parameter number 1 is unknown")),
        ("sslmode=verify-full&sslrootcert=a+b.crt", BothConnect),
        ("channel_binding=prefer&connect_timeout=30&keepalives=1", BothConnect),
        ("channel_binding=require", OnlyPsqlConnects("what channel_binding asks")),
        ("PGCHANNELBINDING=require sslmode=disable", BothRefuse("what PGCHANNELBINDING asks")),
        ("gssencmode=require", BothRefuse("what gssencmode asks")),
        ("PGSERVICE=games ", BothRefuse("what PGSERVICE asks")),
        ("host=localhost,127.0.0.1", OnlyPsqlConnects("several hosts")),
        ("target_session_attrs=read-write", BothConnect),
        ("target_session_attrs=primary", BothConnect),
        ("target_session_attrs=read-only", BothRefuse("target_session_attrs")),
        ("PGTARGETSESSIONATTRS=standby ", BothRefuse("target_session_attrs")),
        (
            "target_session_attrs=read-write&options=-cdefault_transaction_read_only%3Don",
            BothRefuse("target_session_attrs"),
        ),
    ]);
    let socket = format!("{}?host={}", server.url.replace("localhost", ""), server.postgres.0.path().display());
    server.check_url(&socket, None, BothConnect);
    server.check_url(&socket, Some(("PGSSLMODE", "require")), BothConnect);

    let verified =
        format!("{}?sslmode=verify-full&sslrootcert={}/root.crt", server.url, server.postgres.0.path().display());
    Process::serve(&verified, &[]).twenty48(3).play_out();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_without_tls_is_refused_however_tls_is_required() {
    let refused = BothRefuse("ssl = on");
    Comparison::with_certificate(None).check(&[
        ("", BothConnect),
        ("HOME=root-home ", BothConnect),
        ("HOME=root-home sslmode=require", refused),
        ("ssl=true", BothRefuse("parameter number 1 is unknown")),
        ("requiressl=1", BothRefuse("what requiressl asks")),
        ("PGREQUIRESSL=1 ", BothRefuse("what PGREQUIRESSL asks")),
    ]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_manuals_certificates_are_refused_with_their_cure() {
    Comparison::with_certificate(Some("own")).check(&[
        ("sslmode=require", BothConnect),
        ("sslmode=verify-full&sslrootcert=own.crt", OnlyPsqlConnects("basicConstraints=CA:FALSE")),
    ]);
    let server = Comparison::with_certificate(Some("signed"));
    // Since OpenSSL 3.2, the recipe gives version 3.
    let is_version_1 = server.shell("openssl x509 -in signed.crt -text").contains("Version: 1");
    server.check(&[
        ("", if is_version_1 { OnlyPsqlConnects("X.509 version 1") } else { BothConnect }),
        ("sslmode=disable", BothConnect),
        ("sslmode=verify-full&sslrootcert=root.crt", OnlyPsqlConnects("subjectAltName")),
    ]);
}
