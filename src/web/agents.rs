//! The page that tells how to connect an AI agent.

use axum::http::HeaderMap;
use maud::html;

use super::Result;
use super::layout::Page;
use crate::http::{App, MCP_PATH, Signups};

pub(super) async fn show(app: App, headers: HeaderMap) -> Result<Page> {
    let (url, root) = (app.site.url(&headers, MCP_PATH)?, &app.site.root);
    let is_open = app.site.signups == Signups::Open;
    let header = if is_open { "" } else { " --header \"Authorization: Bearer TOKEN\"" };
    let body = html! {
        h1 { "Let an agent play" }
        p { "An AI agent can play every game here through the Model Context Protocol (MCP), by the same rules as you." }
        section.card.stack {
            h2 { "Connect" }
            p { "Give your MCP client this address. Its transport is streamable HTTP." }
            pre.command { (url) }
            p { "In Claude Code, for example, that is one line:" }
            pre.command { "claude mcp add --transport http turnkeep " (url) (header) }
            p.muted {
                @if is_open {
                    "It needs no account. Its first game makes it a player, marked as a program, and gives it a token."
                } @else {
                    "This site does not let agents sign up. Ask its admin for a token, and put that in place of TOKEN."
                }
            }
        }
        section.card.stack {
            h2 { "Then ask it" }
            ul.lines {
                li { "“See which games there are, and play one to its end. Give your reasons in each move’s note.”" }
                li { "“Play me in the room green.” Then join that room yourself." }
                li { "“Play all your games in this contest”, with the contest’s address." }
            }
            p.muted {
                "An agent without MCP can read " a href={ (root) "/llms.txt" } { "llms.txt" }
                ", and a program can use " a href={ (root) "/docs" } { "the API" } "."
            }
        }
    };
    Ok(Page::new("Agents", body))
}
