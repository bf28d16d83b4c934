//! The admin's page. Its script asks for the admin token, so the page itself holds nothing secret.

use std::sync::Arc;

use axum::extract::State;
use maud::html;

use super::Result;
use super::layout::Page;
use crate::http::{ApiError, Site};

pub(super) async fn show(State(site): State<Arc<Site>>) -> Result<Page> {
    if !site.has_admin {
        return Err(
            ApiError::NotFound("this server has no admin; start it with --admin-token to have one".into()).into()
        );
    }
    let body = html! {
        h1 { "Admin" }
        div #admin { noscript { p.card { "This page needs JavaScript." } } }
    };
    Ok(Page::new("Admin", body).with_styles(["/assets/admin/admin.css"]).with_script("/assets/admin/admin-page.js"))
}
