//! The frame around every page.

use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub(super) struct Page {
    title: String,
    body: Markup,
    styles: Vec<String>,
    script: Option<&'static str>,
}

impl Page {
    pub(crate) fn new(title: impl Into<String>, body: Markup) -> Self {
        Self {
            title: title.into(),
            body,
            styles: vec!["/assets/site.css".into(), "/assets/pages.css".into()],
            script: None,
        }
    }

    pub(super) fn with_styles(mut self, styles: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.styles.extend(styles.into_iter().map(Into::into));
        self
    }

    pub(super) fn with_script(self, script: &'static str) -> Self {
        Self { script: Some(script), ..self }
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · turnkeep" }
                    link rel="icon" href="/assets/logo.svg";
                    @for style in &self.styles { link rel="stylesheet" href=(style); }
                    script type="module" src="/assets/site.js" {}
                    @if let Some(script) = self.script { script type="module" src=(script) {} }
                }
                body {
                    a.skip href="#main" { "Skip to the content" }
                    header.masthead {
                        a.brand href="/" { img src="/assets/logo.svg" alt="" width="28" height="28"; span { "turnkeep" } }
                        nav aria-label="Site" { a href="/leaderboards" { "Ranks" } a href="/packs" { "Levels" } a #you href="/you" { "You" } }
                    }
                    main #main { (self.body) }
                    footer.colophon {
                        "The server plays every move itself, so any result can be replayed and checked. "
                        a href="/docs" { "Write a bot with the API" } "."
                    }
                }
            }
        };
        let headers = [(header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY), (header::CACHE_CONTROL, "no-cache")];
        (headers, Html(page.into_string())).into_response()
    }
}
