//! The page of `turnkeep dev` that shows one game from every seat, and to a spectator.

use maud::html;

use super::assets::GameFiles;
use super::game::{mount, needs_script};
use super::layout::Page;
use super::{Extracted, Result};
use crate::http::App;
use crate::http::extract::Segment;
use crate::scripts::Mode;
use crate::service::Code;

pub(super) async fn show(app: App, id: Extracted<Segment>) -> Result<Page> {
    if app.mode != Mode::Develop {
        return Err(Code::NotFound.with("only a server that was started with turnkeep dev has this page").into());
    }
    let kind = app.kinds.get(&id?.0).await?;
    let (files, title) = (GameFiles::of(&app.kinds, &*kind).await?, format!("{} from every seat", kind.about().name));
    let body = html! { h1 { (title) } (mount(&*kind, &files, None, false, needs_script(&app.site.root))) };
    Ok(Page::new(title, body).with_styles(["/assets/dev/dev.css"]).with_tool("dev"))
}
