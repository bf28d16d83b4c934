//! OpenID Connect's code flow: the way to the provider, and the way back.

use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use maud::html;
use serde::Deserialize;
use url::Url;

use super::layout::Page;
use super::{Extracted, Result};
use crate::http::extract::Params;
use crate::http::{App, Caller, Site};
use crate::limits;
use crate::service::players::{Provider, SignInAttempt};
use crate::service::{Code, Viewer};

pub(super) const CALLBACK: &str = "/sign-in/callback";
const COOKIE: &str = "turnkeep_sign_in";

fn provider_of(site: &Site) -> Result<&Provider> {
    Ok(site.provider.as_ref().ok_or_else(|| Code::NotFound.with("this site needs no signing in"))?)
}

fn cookie_for(callback: &Url, value: String, life: std::time::Duration) -> String {
    let cookie = Cookie::build((COOKIE, value)).path(callback.path()).http_only(true).same_site(SameSite::Lax);
    cookie.secure(callback.scheme() == "https").max_age(life.try_into().unwrap_or_default()).to_string()
}

#[derive(Deserialize)]
pub(super) struct StartParams {
    /// Present if this browser has signed out, after which someone else may be at it.
    anew: Option<String>,
}

pub(super) async fn start(app: App, params: Extracted<Params<StartParams>>, headers: HeaderMap) -> Result<Response> {
    let (provider, callback, attempt) =
        (provider_of(&app.site)?, app.site.url(&headers, CALLBACK)?, SignInAttempt::new(app.clock.now()));
    limits::end_read();
    let cookie = cookie_for(&callback, attempt.write(), SignInAttempt::LIFE);
    let url = provider.authorization_url(attempt, callback, params?.0.anew.is_some()).await?;
    Ok(([(header::SET_COOKIE, cookie)], Redirect::to(url.as_str())).into_response())
}

#[derive(Deserialize)]
pub(super) struct CallbackParams {
    state: Option<String>,
    code: Option<String>,
}

/// Finishes a sign-in by handing the ID token to the page's script, which alone knows if this browser has a guest.
pub(super) async fn finish(
    app: App,
    caller: Caller,
    params: crate::service::Result<Params<CallbackParams>>,
    headers: HeaderMap,
) -> Result<Response> {
    let (provider, callback, Params(params)) = (provider_of(&app.site)?, app.site.url(&headers, CALLBACK)?, params?);
    limits::end_read();
    caller.admit_signup()?;
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok());
    let cookie = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == COOKIE);
    let attempt = cookie.and_then(|cookie| SignInAttempt::read(cookie.value()));
    let attempt = app.players.use_attempt(attempt, &params.state.unwrap_or_default()).await?;
    let code =
        params.code.ok_or_else(|| Code::Unauthorized.with("the sign-in was cancelled, or the provider refused it"))?;
    let spent = cookie_for(&callback, String::new(), std::time::Duration::ZERO);
    let id_token = provider.exchange(attempt, code, callback).await?;
    let identity =
        app.players.external_id(provider.issuer(), &provider.subject(&id_token, Some(attempt)).await?).await?;
    let owner = app.players.owner_of(&identity).await?;
    let body = html! {
        h1 { "Sign in" }
        div #signing-in data-id-token=(id_token) data-player-id=[owner.as_ref().map(|player| player.id)]
            data-player-name=[owner.as_ref().map(|player| Viewer::Anyone.name_of(player))] {
            noscript { p.card { "Signing in needs JavaScript." } }
        }
    };
    let page = Page::new("Sign in", body).with_styles(["/assets/account/account.css"]).with_script("signIn");
    let private =
        [(header::SET_COOKIE, &*spent), (header::CACHE_CONTROL, "no-store"), (header::REFERRER_POLICY, "no-referrer")];
    Ok((private, page).into_response())
}
