//! The admin's page. Its script asks for the admin token, so the page itself holds nothing secret.

use maud::html;

use super::Result;
use super::layout::Page;
use crate::http::App;

pub(super) async fn show(app: App) -> Result<Page> {
    app.check_has_admin().await?;
    let body = html! {
        h1 { "Admin" }
        div #admin { noscript { p.card { "This page needs JavaScript." } } }
    };
    Ok(Page::new("Admin", body).with_styles(["/assets/admin/admin.css"]).with_tool("admin"))
}
