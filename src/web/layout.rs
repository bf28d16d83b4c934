//! The frame around every page.

use axum::Extension;
use axum::extract::Query;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use serde::{Deserialize, Serialize};

use super::assets::hashed;
use crate::engine::json::{any_case_option, word};
use crate::http::{App, Signups, Site};
use crate::scripts::Mode;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data: blob:; media-src 'self' data: blob:; font-src 'self' data:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'";

/// The colours of an embedded page. They follow the visitor's system only if asked to, since the site around it may not.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Theme {
    #[default]
    Light,
    Dark,
    Auto,
}

#[derive(Deserialize)]
pub(super) struct Look {
    #[serde(default, deserialize_with = "any_case_option")]
    theme: Option<Theme>,
}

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
    is_snapshot: bool,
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
            is_snapshot: false,
            is_error: false,
        }
    }

    pub(super) fn followed_by(self, more: Markup) -> Self {
        Self { body: html! { (self.body) (more) }, ..self }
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

    /// Marks a page that shows results as they stood when it was made, so that the Back button fetches it anew.
    pub(super) fn snapshot(self) -> Self {
        Self { is_snapshot: true, ..self }
    }

    /// Makes the page of an error, which shows `body` as a notice with links to the rest of the site.
    pub(super) fn error(title: &str, body: Markup) -> Self {
        Self { is_error: true, is_snapshot: true, ..Self::new(title, body) }
    }

    fn head(&self, site: &Site, is_embedded: bool) -> Markup {
        html! {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (self.title) " · " (site.name) }
            link rel="icon" href={ (site.root) (hashed("/assets/logo.svg")) };
            @for style in &self.styles { link rel="stylesheet" href={ (site.root) (hashed(style)) }; }
            @if is_embedded { base target="_blank"; } @else { script type="module" src={ (site.root) (hashed(self.script.0)) } {} }
            @for module in &self.preloads { link rel="modulepreload" href={ (site.root) (module) }; }
        }
    }

    /// A page with a `theme` is for embedding in another site, and has neither this site's navigation nor scripts.
    fn html(self, site: &Site, theme: Option<Theme>) -> Markup {
        let is_embedded = theme.is_some();
        let signups = match site.signups {
            Signups::Open => "open",
            Signups::SignedIn => "signed-in",
            Signups::Closed => "closed",
        };
        html! {
            (DOCTYPE)
            html lang="en" data-embedded=[theme.map(|theme| word(&theme))] {
                head { (self.head(site, is_embedded)) }
                body data-root=(site.root) data-signups=(signups) data-page=[self.script.1] data-snapshot[self.is_snapshot] {
                    @if !is_embedded { (masthead(site)) }
                    main #main {
                        @if self.is_error && !is_embedded {
                            section.card.stack.notice {
                                (self.body)
                                p.row { a.button.primary href={ (site.root) "/" } { "Choose a game" } a.button href={ (site.root) "/leaderboards" } { "See the leaderboards" } }
                            }
                        } @else { (self.body) }
                    }
                    @if !is_embedded {
                        p #not-loaded .card role="alert" { "This page has not finished loading. " a href="" { "Try again" } }
                        footer.colophon {
                            "The server plays every move itself, so any result can be replayed and checked. "
                            a href={ (site.root) "/docs" } { "Write a bot" } ", or "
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

pub(super) async fn render(app: App, uri: Uri, response: Response) -> Response {
    let (mut head, body) = response.into_parts();
    let Some(page) = head.extensions.remove::<Page>() else { return Response::from_parts(head, body) };
    let theme = uri
        .path()
        .starts_with("/embed/")
        .then(|| Query::<Look>::try_from_uri(&uri).ok().and_then(|look| look.theme).unwrap_or_default());
    let framing = match app.mode {
        _ if theme.is_some() => "",
        Mode::Serve => "; frame-ancestors 'none'",
        Mode::Develop => "; frame-ancestors 'self'; frame-src 'self'",
    };
    // On Back, a browser shows a page from its cache in spite of `no-cache`.
    let caching = if page.is_snapshot { "no-store" } else { "no-cache" };
    head.headers.entry(header::CACHE_CONTROL).or_insert(header::HeaderValue::from_static(caching));
    head.headers.remove(header::CONTENT_LENGTH);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, format!("{CONTENT_SECURITY_POLICY}{framing}")),
        (header::CONTENT_TYPE, "text/html; charset=utf-8".into()),
    ];
    (headers, Response::from_parts(head, axum::body::Body::from(page.html(&app.site, theme).into_string())))
        .into_response()
}
