//! The frame around every page.

use axum::Extension;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};

use super::assets::hashed;
use crate::http::{App, Signups, Site};
use crate::scripts::Mode;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data: blob:; media-src 'self' data: blob:; font-src 'self' data:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'";

/// A page's title, body, style sheets and script, before [`render`] puts the site's frame around it.
#[derive(Clone)]
pub(super) struct Page {
    title: String,
    body: Markup,
    styles: Vec<String>,
    /// The address of the bundle, and the name in it of the page's own module.
    script: (&'static str, Option<&'static str>),
    /// The modules that the script will import, which the browser fetches beside it.
    preloads: Vec<String>,
    is_embedded: bool,
    is_error: bool,
}

impl Page {
    pub(crate) fn new(title: impl Into<String>, body: Markup) -> Self {
        Self {
            title: title.into(),
            body,
            styles: vec!["/assets/site.css".into()],
            script: ("/assets/site.js", None),
            preloads: Vec::new(),
            is_embedded: false,
            is_error: false,
        }
    }

    pub(super) fn with_styles(mut self, styles: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.styles.extend(styles.into_iter().map(Into::into));
        self
    }

    /// Has the page run one of the modules that `site.js` names.
    pub(super) fn with_script(self, name: &'static str) -> Self {
        Self { script: ("/assets/site.js", Some(name)), ..self }
    }

    /// Has the page run one of the modules that `tools.js` names.
    pub(super) fn with_tool(self, name: &'static str) -> Self {
        Self { script: ("/assets/tools.js", Some(name)), ..self }
    }

    pub(super) fn with_preloads(mut self, modules: impl IntoIterator<Item = String>) -> Self {
        self.preloads.extend(modules);
        self
    }

    /// Marks a page for embedding in another site, without this site's navigation and without scripts.
    pub(super) fn embedded(self) -> Self {
        Self { is_embedded: true, ..self }
    }

    /// Makes the page of an error, which shows `body` as a notice with links to the rest of the site.
    pub(super) fn error(title: &str, body: Markup) -> Self {
        Self { is_error: true, ..Self::new(title, body) }
    }

    fn head(&self, site: &Site) -> Markup {
        html! {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (self.title) " · " (site.name) }
            link rel="icon" href={ (site.root) (hashed("/assets/logo.svg")) };
            @for style in &self.styles { link rel="stylesheet" href={ (site.root) (hashed(style)) }; }
            @if self.is_embedded { base target="_blank"; } @else { script type="module" src={ (site.root) (hashed(self.script.0)) } {} }
            @for module in &self.preloads { link rel="modulepreload" href={ (site.root) (module) }; }
        }
    }

    fn html(self, site: &Site) -> Markup {
        let signups = match site.signups {
            Signups::Open => "open",
            Signups::SignedIn => "signed-in",
            Signups::Closed => "closed",
        };
        html! {
            (DOCTYPE)
            html lang="en" {
                head { (self.head(site)) }
                body data-root=(site.root) data-signups=(signups) data-page=[self.script.1] {
                    @if !self.is_embedded { (masthead(site)) }
                    main #main {
                        @if self.is_error {
                            section.card.stack.notice {
                                (self.body)
                                p.row { a.button.primary href={ (site.root) "/" } { "Choose a game" } a.button href={ (site.root) "/leaderboards" } { "See the leaderboards" } }
                            }
                        } @else { (self.body) }
                    }
                    @if !self.is_embedded {
                        p #not-loaded .card role="alert" { "This page has not finished loading. " a href="" { "Try again" } }
                        footer.colophon {
                            "The server plays every move itself, so any result can be replayed and checked. "
                            a href={ (site.root) "/docs" } { "Write a bot with the API" } ", or "
                            a href={ (site.root) "/agents" } { "let an agent play" } "."
                            // The operator's links are left as they were given.
                            @for (index, (text, url)) in site.footer_links.iter().enumerate() {
                                @if index == 0 { br; } @else { " · " }
                                a href=(url) { (text) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn masthead(site: &Site) -> Markup {
    html! {
        a.skip href="#main" { "Skip to the content" }
        header.masthead {
            a.brand href={ (site.root) "/" } { img src={ (site.root) (hashed("/assets/logo.svg")) } alt="" width="28" height="28"; span { (site.name) } }
            nav aria-label="Site" {
                a href={ (site.root) "/leaderboards" } { "Ranks" }
                a href={ (site.root) "/contests" } { "Contests" }
                a href={ (site.root) "/packs" } { "Levels" }
                a #you href={ (site.root) "/you" } { "You" }
                @if site.provider.is_some() { a #sign-in href={ (site.root) "/sign-in" } { "Sign in" } }
            }
        }
    }
}

/// Puts the page into the response's extensions, for [`render`] to finish.
impl IntoResponse for Page {
    fn into_response(self) -> Response {
        Extension(self).into_response()
    }
}

pub(super) async fn render(app: App, response: Response) -> Response {
    let (mut head, body) = response.into_parts();
    let Some(page) = head.extensions.remove::<Page>() else { return Response::from_parts(head, body) };
    let framing = match app.mode {
        _ if page.is_embedded => "",
        Mode::Serve => "; frame-ancestors 'none'",
        Mode::Develop => "; frame-ancestors 'self'; frame-src 'self'",
    };
    head.headers.entry(header::CACHE_CONTROL).or_insert(header::HeaderValue::from_static("no-cache"));
    head.headers.remove(header::CONTENT_LENGTH);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, format!("{CONTENT_SECURITY_POLICY}{framing}")),
        (header::CONTENT_TYPE, "text/html; charset=utf-8".into()),
    ];
    (headers, Response::from_parts(head, axum::body::Body::from(page.html(&app.site).into_string()))).into_response()
}
