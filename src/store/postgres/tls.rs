//! What is checked of a server's certificate, and what to do about one that fails.

use std::path::{Path, PathBuf};

use sqlx::postgres::PgConnectOptions;
use sqlx::postgres::PgSslMode::{self, Allow, Disable, Prefer, Require, VerifyCa, VerifyFull};

use super::parameters::Parameters;

/// The words in sqlx's error for a server that offers no TLS.
const NOT_OFFERED: &str = "server does not support TLS";

/// Builds sqlx's options, with the checks of TLS that psql would make. `folder` holds psql's default files.
pub(super) fn configure(parameters: &Parameters, folder: Option<&Path>) -> Result<PgConnectOptions, String> {
    let (mode, options) = (asked_mode(parameters)?, parameters.connect_options()?);
    if options.get_socket().is_some() || options.get_host().starts_with('/') || matches!(mode, Disable | Allow) {
        return Ok(options.ssl_mode(Disable));
    }
    #[cfg(unix)]
    parameters.get("sslkey").map_or(Ok(()), check_private)?;
    if matches!(mode, VerifyFull) && parameters.get("host").is_none() && parameters.get("hostaddr").is_some() {
        return Err("sslmode=verify-full needs a name to check; give host beside hostaddr".into());
    }
    let default_file = |name| folder.map(|folder| folder.join(name)).filter(|file| file.exists());
    let root = match parameters.get("sslrootcert") {
        // sqlx always trusts the public authorities.
        Some("system") => return Ok(options.ssl_root_cert_from_pem(Vec::new()).ssl_mode(VerifyFull)),
        Some(pem) if pem.trim().starts_with("-----BEGIN") => Some(pem.into()),
        Some(file) => Some(read_root(file.into(), &parameters.source("sslrootcert"))?),
        None => default_file("root.crt").map(|file| read_root(file, "the default sslrootcert")).transpose()?,
    };
    match (root, default_file("root.crl")) {
        (Some(_), Some(list)) => {
            Err(format!("turnkeep cannot check the revocation list {}; run it as a user who has none", list.display()))
        }
        // With a root, every mode checks the certificate. Never as `VerifyCa`: sqlx trusts the public authorities too,
        // so without a check of the host's name it would accept the certificate of any website.
        (Some(root), None) => Ok(options.ssl_root_cert_from_pem(root).ssl_mode(VerifyFull)),
        (None, _) if matches!(mode, VerifyCa) => {
            Err("sslmode=verify-ca needs sslrootcert=FILE; for a public authority, use sslmode=verify-full".into())
        }
        (None, _) => Ok(options.ssl_mode(mode)),
    }
}

fn asked_mode(parameters: &Parameters) -> Result<PgSslMode, String> {
    let mode = parameters.parsed("sslmode", "disable, allow, prefer, require, verify-ca or verify-full")?;
    match (mode, parameters.get("sslrootcert")) {
        (None | Some(VerifyFull), Some("system")) => Ok(VerifyFull),
        (_, Some("system")) => Err("sslrootcert=system needs sslmode=verify-full".into()),
        _ => Ok(mode.unwrap_or(Prefer)),
    }
}

/// Whether `error` says that the server has no TLS, and the parameters let the connection do without.
pub(super) fn may_go_without(parameters: &Parameters, error: &sqlx::Error) -> bool {
    error.to_string().contains(NOT_OFFERED) && !matches!(asked_mode(parameters), Ok(Require | VerifyCa | VerifyFull))
}

fn read_root(file: PathBuf, source: &str) -> Result<Vec<u8>, String> {
    let unusable = |cause: &dyn std::fmt::Display| {
        format!("{source} cannot be used ({cause}); name the authority's certificate, in PEM form")
    };
    let pem = std::fs::read(file).map_err(|error| unusable(&error))?;
    // sqlx would go on with the public authorities alone.
    let has_certificate = String::from_utf8_lossy(&pem).contains("-----BEGIN CERTIFICATE-----");
    if has_certificate { Ok(pem) } else { Err(unusable(&"it holds no certificate")) }
}

/// Refuses a client's key file that other users can read. Only one that root owns may be readable by its group.
#[cfg(unix)]
fn check_private(key: &str) -> Result<(), String> {
    use std::os::unix::fs::MetadataExt;
    match std::fs::metadata(key) {
        Ok(file) if file.mode() & if file.uid() == 0 { 0o037 } else { 0o077 } != 0 => {
            Err("other users have access to the file in sslkey; run `chmod 600` on it".into())
        }
        _ => Ok(()),
    }
}

/// The cure for a failure to connect, if it is one of TLS. sqlx passes these on only as text.
pub(super) fn advice(cause: &str) -> Option<&'static str> {
    const ADVICE: [(&str, &str); 7] = [
        (
            "UnsupportedCertVersion",
            "unlike psql, turnkeep cannot read an X.509 version 1 certificate; issue it again with a subjectAltName, \
             or on a network that you trust use sslmode=disable",
        ),
        (
            "CaUsedAsEndEntity",
            "unlike psql, turnkeep cannot verify a server's certificate that is marked as an authority; \
             issue it again with basicConstraints=CA:FALSE and a subjectAltName",
        ),
        (
            "not valid for name",
            "unlike psql, turnkeep checks the host's name whenever it checks a certificate, and reads only the \
             subjectAltName; issue it again with the host there, or write host=NAME_IN_IT&hostaddr=ADDRESS",
        ),
        (
            "invalid peer certificate",
            "check that the server's certificate is in date, and that sslrootcert, or else ~/.postgresql/root.crt, \
             holds the authority that signed it",
        ),
        (NOT_OFFERED, "set ssl = on in postgresql.conf, or on a network that you trust use sslmode=disable"),
        ("must be given together", "give both sslcert and sslkey"),
        (
            "pg_hba.conf",
            "unlike psql, turnkeep does not try both with and without TLS; check pg_hba.conf, \
             and use sslmode=require or sslmode=disable to match it",
        ),
    ];
    ADVICE.iter().find(|(words, _)| cause.contains(words)).map(|(_, cure)| *cure)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mode_for(query: &str, folder: &Path) -> Result<String, String> {
        let parameters = Parameters::read(&format!("postgres://db.example/games?{query}"), |_| None)?;
        let options = configure(&parameters, Some(folder))?;
        Ok(format!("{:?}", options.get_ssl_mode()))
    }

    #[test]
    fn any_root_makes_the_check_a_full_one() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, root) = (folder.path(), folder.path().join("root.crt"));
        for (query, mode) in [("", "Prefer"), ("sslmode=require", "Require"), ("sslrootcert=system", "VerifyFull")] {
            assert_eq!(mode_for(query, folder).unwrap(), mode);
        }
        assert!(mode_for("sslmode=verify-ca", folder).unwrap_err().contains("needs sslrootcert"));
        assert!(mode_for("sslmode=require&sslrootcert=system", folder).unwrap_err().contains("verify-full"));

        std::fs::write(&root, "").unwrap();
        assert!(mode_for("sslmode=verify-full", folder).unwrap_err().contains("holds no certificate"));
        std::fs::write(&root, "-----BEGIN CERTIFICATE-----").unwrap();
        for mode in ["prefer", "require", "verify-ca", "verify-full"] {
            assert_eq!(mode_for(&format!("sslmode={mode}"), folder).unwrap(), "VerifyFull");
            assert_eq!(mode_for(&format!("sslmode={mode}&host=/run/pg"), folder).unwrap(), "Disable");
        }
        std::fs::write(folder.join("root.crl"), "").unwrap();
        assert!(mode_for("sslmode=require", folder).unwrap_err().contains("revocation list"));
        assert_eq!(mode_for("sslmode=disable", folder).unwrap(), "Disable");
    }
}
