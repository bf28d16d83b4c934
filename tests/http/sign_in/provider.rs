//! An OpenID provider on loopback that signs whatever a test asks for.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::routing::{get, post};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use openidconnect::core::{CoreEdDsaPrivateSigningKey, CoreJwsSigningAlgorithm};
use openidconnect::{JsonWebKeyId, PrivateSigningKey};
use parking_lot::Mutex;
use serde_json::{Value, json};

pub const CLIENT_ID: &str = "turnkeep";

#[derive(Default)]
pub struct Behaviour {
    /// Which key it publishes.
    pub key: u8,
    /// What its token endpoint gives next.
    pub id_token: String,
    /// The last request to that endpoint.
    pub token_request: String,
}

pub struct Provider {
    pub issuer: String,
    pub behaviour: Arc<Mutex<Behaviour>>,
    _runtime: tokio::runtime::Runtime,
}

fn key(number: u8) -> CoreEdDsaPrivateSigningKey {
    let pkcs8 = [hex::decode("302e020100300506032b657004220420").unwrap(), vec![number; 32]].concat();
    let pem = format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n", STANDARD.encode(pkcs8));
    CoreEdDsaPrivateSigningKey::from_ed25519_pem(&pem, Some(JsonWebKeyId::new("the-key".into()))).unwrap()
}

/// With no key, the token is unsigned.
pub fn sign(claims: &Value, key_number: Option<u8>) -> String {
    let header = json!({"alg": if key_number.is_some() { "EdDSA" } else { "none" }, "kid": "the-key"});
    let message = [&header, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let signature =
        key_number.map(|number| key(number).sign(&CoreJwsSigningAlgorithm::EdDsa, message.as_bytes()).unwrap());
    format!("{message}.{}", URL_SAFE_NO_PAD.encode(signature.unwrap_or_default()))
}

impl Provider {
    pub fn start() -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let (issuer, behaviour) =
            (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Behaviour>>::default());
        let metadata = json!({
            "issuer": issuer,
            "authorization_endpoint": format!("{issuer}/authorize"),
            "token_endpoint": format!("{issuer}/token"),
            "jwks_uri": format!("{issuer}/keys"),
            "response_types_supported": ["code"],
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["EdDSA", "HS256", "none"],
        });
        let as_json = |value: Value| ([("content-type", "application/json")], value.to_string());
        type Shared = State<Arc<Mutex<Behaviour>>>;
        let routes = Router::new()
            .route("/.well-known/openid-configuration", get(move || async move { as_json(metadata) }))
            .route(
                "/keys",
                get(move |State(now): Shared| async move {
                    as_json(json!({"keys": [key(now.lock().key).as_verification_key()]}))
                }),
            )
            .route(
                "/token",
                post(move |State(now): Shared, request: String| async move {
                    now.lock().token_request = request;
                    as_json(json!({"access_token": "unused", "token_type": "bearer", "id_token": now.lock().id_token}))
                }),
            );
        runtime.spawn(axum::serve(listener, routes.with_state(behaviour.clone())).into_future());
        Self { issuer, behaviour, _runtime: runtime }
    }

    /// Those of a good token.
    pub fn claims(&self, subject: &str) -> Value {
        let now = time::OffsetDateTime::now_utc().unix_timestamp();
        json!({"iss": self.issuer, "aud": CLIENT_ID, "sub": subject, "iat": now, "exp": now + 600, "email": "ada@example.org"})
    }
}
