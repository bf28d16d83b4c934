//! A tool's client of the API, whose requests never leave the process.

use axum::Router;
use axum::body::Body;
use axum::http::{Method, Request, header};
use axum::response::Response;
use headers::{Authorization, HeaderMapExt};
use http_body_util::BodyExt;
use serde_json::{Value, json};
use tower::ServiceExt;

use crate::http::error::Problem;
use crate::http::extract::FromTool;
use crate::http::format::GameBehindText;
use crate::http::middleware::authentication::Caller;
use crate::service::Error;

/// The problem document of a refusal, with `retry_after` if the answer had that header.
pub(super) struct Refusal(pub(super) Value);

pub(super) type Result<T> = std::result::Result<T, Refusal>;

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(json!(Problem::from(error)))
    }
}

/// A game in both formats, with the texts of its version of the rules.
pub(super) struct Game {
    pub(super) text: String,
    pub(super) object: Value,
    pub(super) rules_text: &'static str,
    pub(super) move_help: &'static str,
}

pub(super) struct Api {
    router: Router,
    pub(super) caller: Caller,
    has_sent: bool,
    new_token: Option<String>,
}

impl Api {
    pub(super) fn new(router: Router, caller: Caller) -> Self {
        Self { router, caller, has_sent: false, new_token: None }
    }

    /// The token of the player that one of the requests has made. Later requests are that player's.
    pub(super) fn new_token(&self) -> Option<&str> {
        self.new_token.as_deref()
    }

    pub(super) async fn get(&mut self, path: &str) -> Result<Value> {
        json_of(self.send(Method::GET, path, Body::empty()).await?).await
    }

    pub(super) async fn get_game(&mut self, path: &str) -> Result<Game> {
        self.ask_for_game(Method::GET, path, Body::empty()).await
    }

    pub(super) async fn post_game(&mut self, path: &str, body: Value) -> Result<Game> {
        self.ask_for_game(Method::POST, path, body.to_string().into()).await
    }

    async fn ask_for_game(&mut self, method: Method, path: &str, body: Body) -> Result<Game> {
        let mut response = self.send(method, path, body).await?;
        let GameBehindText { object, rules_text, move_help } =
            response.extensions_mut().remove().ok_or_else(|| internal("the route gave no game"))?;
        if let Some(token) = object["token"].as_str() {
            self.new_token = Some(token.into());
        }
        Ok(Game { text: text_of(response).await?, object, rules_text, move_help })
    }

    async fn send(&mut self, method: Method, path: &str, body: Body) -> Result<Response> {
        let from_tool = FromTool { is_counted: !std::mem::replace(&mut self.has_sent, true) };
        let request = Request::builder().method(method).uri(path).extension(from_tool);
        let mut request = request.body(body).map_err(internal)?;
        self.caller.sign(&mut request);
        if let Some(token) = &self.new_token {
            request.headers_mut().typed_insert(Authorization::bearer(token).map_err(internal)?);
        }
        let Ok(response) = self.router.clone().oneshot(request).await;
        if response.status().is_success() {
            return Ok(response);
        }
        let pause =
            response.headers().get(header::RETRY_AFTER).and_then(|text| text.to_str().ok()?.parse::<u64>().ok());
        let mut problem = json_of(response).await?;
        if let Some(seconds) = pause {
            problem["retry_after"] = seconds.into();
        }
        Err(Refusal(problem))
    }
}

async fn text_of(response: Response) -> Result<String> {
    Ok(String::from_utf8_lossy(&response.into_body().collect().await.map_err(internal)?.to_bytes()).into_owned())
}

async fn json_of(response: Response) -> Result<Value> {
    serde_json::from_str(&text_of(response).await?).map_err(internal)
}

fn internal(cause: impl ToString) -> Refusal {
    Error::Internal(cause.to_string()).into()
}
