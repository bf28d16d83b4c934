//! An OpenID provider on loopback that signs whatever a test asks for.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use openidconnect::core::{CoreEdDsaPrivateSigningKey, CoreJwsSigningAlgorithm};
use openidconnect::{JsonWebKeyId, PrivateSigningKey};
use parking_lot::Mutex;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::{Value, json};
use tokio_rustls::TlsAcceptor;

pub const CLIENT_ID: &str = "turnkeep";

#[derive(Default)]
pub struct Behaviour {
    /// Which key it publishes.
    pub key: u8,
    /// What its token endpoint gives next.
    pub id_token: String,
    /// The last request to that endpoint.
    pub token_request: String,
    /// The error with which that endpoint refuses.
    pub refusal: Option<&'static str>,
    /// What it publishes in place of its key.
    pub keys: Option<Value>,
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

async fn tls_in_front_of(plain: SocketAddr, tls: TlsAcceptor) -> SocketAddr {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            let accepted = tls.accept(socket);
            tokio::spawn(async move {
                tokio::io::copy_bidirectional(&mut accepted.await?, &mut tokio::net::TcpStream::connect(plain).await?)
                    .await
            });
        }
    });
    address
}

impl Provider {
    pub fn start() -> Self {
        Self::with(None)
    }

    /// Over TLS, with `server.crt` and `server.key` from that folder.
    pub fn with_certificate(folder: &Path) -> Self {
        let chain = vec![CertificateDer::from_pem_file(folder.join("server.crt")).unwrap()];
        let key = PrivateKeyDer::from_pem_file(folder.join("server.key")).unwrap();
        #[expect(deprecated, reason = "it is the one that the server is built with")]
        let config = rustls::ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        Self::with(Some(Arc::new(config.with_single_cert(chain, key).unwrap()).into()))
    }

    fn with(tls: Option<TlsAcceptor>) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let (plain, behaviour) = (listener.local_addr().unwrap(), Arc::<Mutex<Behaviour>>::default());
        let issuer = match tls {
            None => format!("http://{plain}"),
            Some(tls) => format!("https://{}", runtime.block_on(tls_in_front_of(plain, tls))),
        };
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
                    let now = now.lock();
                    as_json(now.keys.clone().unwrap_or_else(|| json!({"keys": [key(now.key).as_verification_key()]})))
                }),
            )
            .route(
                "/token",
                post(move |State(now): Shared, request: String| async move {
                    let mut now = now.lock();
                    now.token_request = request;
                    let granted = json!({"access_token": "unused", "token_type": "bearer", "id_token": now.id_token});
                    match now.refusal {
                        Some(error) => (StatusCode::UNAUTHORIZED, as_json(json!({"error": error}))),
                        None => (StatusCode::OK, as_json(granted)),
                    }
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
