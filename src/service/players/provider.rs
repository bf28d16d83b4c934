//! The OpenID Connect provider: its code flow, and the check of its ID tokens.

use std::fmt::Display;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use openidconnect::core::{
    CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreErrorResponseType, CoreIdToken,
    CoreIdTokenVerifier, CoreJwsSigningAlgorithm, CoreProviderMetadata,
};
use openidconnect::{
    AuthType, AuthorizationCode, ClaimsVerificationError, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, PkceCodeChallenge, PkceCodeVerifier,
    RedirectUrl, RequestTokenError, StandardErrorResponse, TokenResponse,
};
use tokio::sync::{Mutex, Semaphore};
use url::{Host, Url};

use super::SignInAttempt;
use crate::engine::text::{quoted, shortened};
use crate::service::{Code, Error, Result};

const TIMEOUT: Duration = Duration::from_secs(5);
/// How long a key that the provider has withdrawn may still be trusted.
const KEYS_LIFE: Duration = Duration::from_mins(10);
/// The least time between fetches of the provider's keys, which anyone can cause with a token that names an unknown
/// key.
const FETCH_INTERVAL: Duration = Duration::from_secs(1);
const EXCHANGES_AT_ONCE: usize = 16;
const MAX_ANSWER_BYTES: u64 = 1 << 20;
const NO_KEYS: &str =
    "it publishes no signing key; choose one for this client there, so that it signs with RS256 or ES256";

type BasicErrorResponse = StandardErrorResponse<CoreErrorResponseType>;
type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

pub(crate) struct ProviderSettings<'a> {
    pub(crate) issuer: &'a str,
    pub(crate) client_id: &'a str,
    pub(crate) client_secret: Option<&'a str>,
}

/// When the provider's metadata was asked for, and the metadata or why there is none.
type Fetched = (Instant, Result<Arc<CoreProviderMetadata>, String>);

pub(crate) struct Provider {
    issuer: IssuerUrl,
    client_id: ClientId,
    client_secret: Option<ClientSecret>,
    agent: ureq::Agent,
    /// The provider's metadata. It is fetched on first use, so that a provider that is down stops nothing but sign-ins.
    metadata: parking_lot::Mutex<Option<Fetched>>,
    fetching: Mutex<()>,
    exchanges: Arc<Semaphore>,
}

impl Provider {
    pub(crate) fn new(ProviderSettings { issuer, client_id, client_secret }: ProviderSettings) -> Result<Self, String> {
        let issuer = IssuerUrl::new(issuer.into()).ok().filter(|issuer| is_safe(issuer.url())).ok_or_else(|| {
            format!("--oidc-issuer takes an https:// URL, or an http:// one on loopback, not {}", quoted(issuer))
        })?;
        let config = crate::outbound::config(TIMEOUT);
        Ok(Self {
            agent: if issuer.url().scheme() == "http" { config.proxy(None) } else { config }.build().into(),
            issuer,
            client_id: ClientId::new(client_id.into()),
            client_secret: client_secret.map(|secret| ClientSecret::new(secret.into())),
            metadata: None.into(),
            fetching: Mutex::new(()),
            exchanges: Arc::new(Semaphore::new(EXCHANGES_AT_ONCE)),
        })
    }

    pub(crate) fn issuer(&self) -> &str {
        &self.issuer
    }

    /// The provider's address to which a browser is sent to sign in. With `asks_who`, the provider asks for a login
    /// even if it remembers one.
    pub(crate) async fn authorization_url(&self, attempt: SignInAttempt, callback: Url, asks_who: bool) -> Result<Url> {
        let (state, nonce) = (CsrfToken::new(attempt.derive("state")), Nonce::new(attempt.derive("nonce")));
        let client = self.client(callback).await?;
        let request = client.authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce);
        let request = if asks_who { request.add_prompt(CoreAuthPrompt::Login) } else { request };
        Ok(request
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(
                attempt.derive("verifier"),
            )))
            .url()
            .0)
    }

    /// Exchanges the code that the browser brings back for an ID token, which is not checked yet.
    pub(crate) async fn exchange(&self, attempt: SignInAttempt, code: String, callback: Url) -> Result<String> {
        let (client, agent) = (self.client(callback).await?, self.agent.clone());
        let permit = self
            .exchanges
            .clone()
            .try_acquire_owned()
            .map_err(|_| Error::Unavailable("too many sign-ins are under way".into()))?;
        let exchange = move || {
            let _permit = permit;
            let request = client.exchange_code(AuthorizationCode::new(code)).map_err(unavailable)?;
            match request
                .set_pkce_verifier(PkceCodeVerifier::new(attempt.derive("verifier")))
                .request(&|request| send(&agent, request))
            {
                Ok(answer) => {
                    answer.id_token().map(ToString::to_string).ok_or_else(|| unavailable("it gave no ID token"))
                }
                Err(RequestTokenError::ServerResponse(refusal)) => Err(refused(&refusal)),
                Err(RequestTokenError::Request(error)) => Err(unavailable(error)),
                // The answer may hold tokens, so none of it is repeated.
                Err(_) => Err(unavailable("its answer cannot be read")),
            }
        };
        tokio::task::spawn_blocking(exchange).await?
    }

    /// Checks an ID token, which must belong to `attempt` if there is one, and gives its subject.
    pub(crate) async fn subject(&self, id_token: &str, attempt: Option<SignInAttempt>) -> Result<String> {
        let refusal = |cause: &dyn Display| {
            Code::Unauthorized.with(format!("the ID token does not hold: {}", shortened(&cause.to_string(), 200)))
        };
        let (token, asked) = (
            id_token.trim().parse::<CoreIdToken>().map_err(|_| refusal(&"it is no signed JWT with OpenID's claims"))?,
            Instant::now(),
        );
        let has_nonce = |nonce: Option<&Nonce>| match attempt {
            Some(attempt) if nonce.is_none_or(|nonce| *nonce.secret() != attempt.derive("nonce")) => {
                Err("it is of another sign-in".into())
            }
            _ => Ok(()),
        };
        let check = |metadata: Arc<CoreProviderMetadata>| {
            let claims = token.claims(&self.verifier(&metadata), has_nonce)?;
            if claims.audiences().len() > 1 && claims.authorized_party() != Some(&self.client_id) {
                return Err(ClaimsVerificationError::InvalidAudience(
                    "there are several, and azp is not this server".into(),
                ));
            }
            Ok(claims.subject().to_string())
        };
        let subject = match check(self.metadata(None).await?) {
            // The provider's keys may have changed.
            Err(ClaimsVerificationError::SignatureVerification(_)) => check(self.metadata(Some(asked)).await?),
            checked => checked,
        };
        let is_text = |subject: &String| (1..=255).contains(&subject.len()) && !subject.contains('\0');
        Some(subject.map_err(|error| refusal(&error))?)
            .filter(is_text)
            .ok_or_else(|| refusal(&"its subject is empty or too long"))
    }

    /// A verifier of ID tokens that knows no client secret, and so accepts only the provider's own signatures.
    fn verifier(&self, metadata: &CoreProviderMetadata) -> CoreIdTokenVerifier<'static> {
        let algorithms = metadata
            .id_token_signing_alg_values_supported()
            .iter()
            .filter(|algorithm| **algorithm != CoreJwsSigningAlgorithm::None);
        CoreIdTokenVerifier::new_public_client(self.client_id.clone(), self.issuer.clone(), metadata.jwks().clone())
            .set_other_audience_verifier_fn(|_| true)
            .set_allowed_algs(algorithms.cloned().collect::<Vec<_>>())
    }

    async fn client(&self, callback: Url) -> Result<Client> {
        let metadata = self.metadata(None).await?;
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let client =
            CoreClient::from_provider_metadata((*metadata).clone(), self.client_id.clone(), self.client_secret.clone());
        Ok(client.set_redirect_uri(RedirectUrl::from_url(callback)).set_auth_type(if takes_basic {
            AuthType::BasicAuth
        } else {
            AuthType::RequestBody
        }))
    }

    /// The provider's endpoints and keys, as of `not_before` or later.
    async fn metadata(&self, not_before: Option<Instant>) -> Result<Arc<CoreProviderMetadata>> {
        let asked = Instant::now();
        let known = || match self.metadata.lock().clone()? {
            (at, Ok(metadata)) if not_before.map_or(at.elapsed() < KEYS_LIFE, |time| at >= time) => Some(Ok(metadata)),
            (at, Err(cause)) if at >= asked => Some(Err(unavailable(cause))),
            _ => None,
        };
        if let Some(known) = known() {
            return known;
        }
        let _alone = self.fetching.lock().await;
        if let Some(known) = known() {
            return known;
        }
        let last = self.metadata.lock().as_ref().map(|(at, _)| at.elapsed());
        tokio::time::sleep(last.map_or(Duration::ZERO, |since| FETCH_INTERVAL.saturating_sub(since))).await;
        let (issuer, agent, started) = (self.issuer.clone(), self.agent.clone(), Instant::now());
        let discover = move || CoreProviderMetadata::discover(&issuer, &|request| send(&agent, request));
        let fetched = match tokio::task::spawn_blocking(discover).await? {
            Ok(metadata) if metadata.jwks().keys().is_empty() => Err(NO_KEYS.into()),
            Ok(metadata) => Ok(Arc::new(metadata)),
            Err(error) => Err(explain(&error)),
        };
        *self.metadata.lock() = Some((started, fetched.clone()));
        fetched.map_err(unavailable)
    }
}

/// Why the provider's endpoints and keys cannot be used, with the cure where one is known.
fn explain(error: &dyn std::error::Error) -> String {
    let cause = error.source().unwrap_or(error).to_string();
    if cause.contains("missing field `keys`") {
        NO_KEYS.into()
    } else if cause.contains("tenantid") {
        "it stands for many tenants; in --oidc-issuer, put your own tenant's id in place of common or organizations"
            .into()
    } else {
        cause
    }
}

/// Logs the provider's refusal to exchange a code, and turns it into an error.
fn refused(refusal: &BasicErrorResponse) -> Error {
    let code = refusal.error().as_ref();
    let description = refusal.error_description().map(|text| shortened(text, 200));
    tracing::warn!(code = shortened(code, 40), description, "the provider refused a sign-in");
    match code {
        "invalid_client" | "unauthorized_client" => {
            unavailable(format!("{code}: check --oidc-client-id, and whether --oidc-client-secret has expired"))
        }
        _ => Code::Unauthorized.with(format!("the provider refused the sign-in ({})", quoted(code))),
    }
}

fn unavailable(cause: impl Display) -> Error {
    Error::Unavailable(format!(
        "the sign-in provider does not answer as it should ({})",
        shortened(&cause.to_string(), 200)
    ))
}

fn is_safe(url: &Url) -> bool {
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    url.scheme() == "https" || url.scheme() == "http" && is_loopback
}

fn send(agent: &ureq::Agent, request: HttpRequest) -> io::Result<HttpResponse> {
    if !Url::parse(&request.uri().to_string()).is_ok_and(|url| is_safe(&url)) {
        return Err(io::Error::other("it names an endpoint that is not https"));
    }
    let (head, body) = request.into_parts();
    let sent = if body.is_empty() {
        agent.run(ureq::http::Request::from_parts(head, ()))
    } else {
        agent.run(HttpRequest::from_parts(head, body))
    };
    let (head, body) = sent.map_err(io::Error::other)?.into_parts();
    let body = body.into_with_config().limit(MAX_ANSWER_BYTES).read_to_vec().map_err(io::Error::other)?;
    Ok(HttpResponse::from_parts(head, body))
}
