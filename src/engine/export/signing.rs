//! A site's Ed25519 key, and its signatures. What is signed is the SHA-256 of a JSON document's canonical form,
//! without the member `signature`.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use indexmap::IndexMap;
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::canonical;
use crate::engine::json;
use crate::engine::text::{self, quoted};

/// The site's signature of all other members of a document.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Signature {
    /// The `kid` of the key, as `/v1/keys` gives it.
    key: String,
    /// The Ed25519 signature, in base64url, of the SHA-256 of the other members in RFC 8785's canonical form.
    value: String,
}

/// The public half of a key, as a JSON Web Key (RFC 8037).
#[derive(Clone, Serialize, ToSchema)]
struct PublicKey {
    kty: &'static str,
    crv: &'static str,
    r#use: &'static str,
    /// The key's thumbprint (RFC 7638).
    kid: String,
    /// The key's 32 bytes, in base64url.
    x: String,
    #[serde(skip)]
    bytes: Vec<u8>,
}

impl PublicKey {
    fn new(bytes: &[u8]) -> Self {
        let (kty, crv, x) = ("OKP", "Ed25519", BASE64.encode(bytes));
        let kid = BASE64.encode(Sha256::digest(json!({"crv": crv, "kty": kty, "x": x}).to_string()));
        Self { kty, crv, r#use: "sig", kid, x, bytes: bytes.into() }
    }
}

/// The key with which a site signs.
pub(crate) struct SiteKey {
    pair: Ed25519KeyPair,
    public: PublicKey,
}

impl SiteKey {
    /// The key that follows from 32 secret bytes; `None` for any other length.
    pub(crate) fn new(secret: &[u8]) -> Option<Self> {
        let pair = Ed25519KeyPair::from_seed_unchecked(secret).ok()?;
        Some(Self { public: PublicKey::new(pair.public_key().as_ref()), pair })
    }

    pub(crate) fn public(&self) -> KeySet {
        KeySet { keys: vec![self.public.clone()] }
    }

    /// Signs a document that has no member `signature` yet.
    pub(crate) fn sign(&self, document: &impl Serialize) -> serde_json::Result<Signature> {
        Ok(self.sign_hashed(Sha256::new_with_prefix(canonical::of(&serde_json::to_string(document)?)?)))
    }

    pub(super) fn sign_hashed(&self, canonical_form: Sha256) -> Signature {
        Signature { key: self.public.kid.clone(), value: BASE64.encode(self.pair.sign(&canonical_form.finalize())) }
    }
}

/// Public keys, as a JWK Set (RFC 7517).
#[derive(Serialize, ToSchema)]
pub(crate) struct KeySet {
    keys: Vec<PublicKey>,
}

impl KeySet {
    /// Reads the Ed25519 keys of a JWK Set, or a single JWK. A key goes by its thumbprint, whatever `kid` it claims.
    pub(crate) fn read(file: &[u8]) -> Result<Self, String> {
        let document: Value = json::read_object(text::decode(file).as_bytes()).map_err(|error| error.to_string())?;
        let given = document["keys"].as_array().map_or(std::slice::from_ref(&document), Vec::as_slice);
        let read = |key: &Value| {
            let bytes = key["x"].as_str().and_then(|x| BASE64.decode(x.trim().trim_end_matches('=')).ok());
            let bytes = bytes.filter(|bytes| bytes.len() == 32).ok_or("a key's `x` is not 32 bytes in base64url")?;
            Ok(PublicKey::new(&bytes))
        };
        let keys = given.iter().filter(|key| key["crv"] == "Ed25519").map(read).collect::<Result<Vec<_>, String>>()?;
        if keys.is_empty() { Err("it holds no Ed25519 key".into()) } else { Ok(Self { keys }) }
    }

    /// Checks that a JSON document's `signature` is by one of the keys, and covers all its other members.
    pub(crate) fn check(&self, document: &str) -> Result<(), String> {
        let unreadable = |error| format!("its signature cannot be checked: {error}");
        let canonical = canonical::of(document).map_err(unreadable)?;
        let mut members: IndexMap<String, &RawValue> = serde_json::from_str(&canonical).map_err(unreadable)?;
        let signature = members.shift_remove("signature").ok_or("it has no `signature`")?;
        let Signature { key, value } =
            json::read_object(signature.get().as_bytes()).map_err(|error| format!("`signature`: {error}"))?;
        let signer =
            self.keys.iter().find(|known| known.kid == key).ok_or_else(|| {
                format!("its `signature` names the key {}, which is not among those given", quoted(&key))
            })?;
        let hash = Sha256::digest(json::raw(&members).get());
        UnparsedPublicKey::new(&ED25519, &signer.bytes)
            .verify(&hash, &BASE64.decode(value).unwrap_or_default())
            .map_err(|_| "its `signature` is wrong, so this is not what the site signed".into())
    }
}

/// Asserts, for fuzzing, that keys and canonical forms read back the same, and that a signature holds for its own
/// document alone.
#[cfg(any(fuzzing, test))]
pub(crate) fn check_signed(input: &[u8]) {
    if let Ok(keys) = KeySet::read(input) {
        let written = json::raw(&keys);
        assert_eq!(json::raw(&KeySet::read(written.get().as_bytes()).unwrap()).get(), written.get());
    }
    let (key, text) = (SiteKey::new(&[7; 32]).unwrap(), String::from_utf8_lossy(input));
    assert!(key.public().check(&text).is_err());
    let Ok(canonical) = canonical::of(&text) else { return };
    assert_eq!(canonical::of(&canonical).unwrap(), canonical);
    let Ok(signature) = RawValue::from_string(format!(r#"{{"é": {text}}}"#)).and_then(|inside| key.sign(&inside))
    else {
        return;
    };
    let check = |text: &str| key.public().check(&format!(r#"{{"é": {text}, "signature": {}}}"#, json::raw(&signature)));
    assert_eq!([check(&text), check(&canonical)], [Ok(()), Ok(())]);
    assert!(check(&format!("[{text}]")).is_err());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_that_of_the_example_in_rfc_8037() {
        let key = SiteKey::new(&BASE64.decode("nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A").unwrap()).unwrap();
        assert_eq!(key.public.x, "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo");
        assert_eq!(key.public.kid, "kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k");
    }

    #[test]
    fn a_signature_holds_however_a_document_is_written_and_breaks_with_any_change() {
        let key = SiteKey::new(&[7; 32]).unwrap();
        let signature = json::raw(&key.sign(&json!({"rows": [{"mean": 0.1}], "name": "Zoë"})).unwrap()).to_string();
        let check = |members: &str| key.public().check(&format!("{{{}}}", members.replace('S', &signature)));
        check(r#""signature": S, "name": "Zo\u00eb", "rows": [ {"mean": 1.0e-1} ]"#).unwrap();
        for (members, cause) in [
            (r#""name": "Zoë", "rows": [{"mean": 0.1}]"#, "no `signature`"),
            (r#""name": "Zoe", "rows": [{"mean": 0.1}], "signature": S"#, "is wrong"),
            (r#""name": "Zoë", "rows": [{"mean": 0.1}], "signature": S, "extra": null"#, "is wrong"),
            (r#""name": "Zoë", "rows": [{"mean": 9, "me\u0061n": 0.1}], "signature": S"#, "duplicate"),
            (r#""name": "Zoë", "rows": [{"mean": 0.1}], "signature": 1, "signature": S"#, "duplicate"),
            (r#""name": "Zoë", "signature": {"key": "", "value": "", "extra": 1}"#, "unknown field"),
            (r#""name": "Zoë", "signature": {"key": "other", "value": ""}"#, "not among"),
        ] {
            let fault = check(members).unwrap_err();
            assert!(fault.contains(cause), "{members}: {fault}");
        }
    }
}
