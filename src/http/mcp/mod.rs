//! `/mcp`: the Model Context Protocol, over streamable HTTP and without sessions.
//!
//! A tool never calls the service. It sends requests through the API's own router, and so meets every check and limit.

mod api;
mod arguments;
mod tools;
mod wording;

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderMap, header};
use axum::response::Response;
use axum::routing::any;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::App;
use super::body::{JSON, read_bytes};
use super::middleware::authentication::{Caller, MCP_PATH};
use crate::limits;
use crate::service::{Code, Error, Result};
use api::Api;
use arguments::{Arguments, TOOLS};

/// The memory for one JSON value of a message. The protocol's library builds trees, where the routes keep text.
const BYTES_PER_VALUE: usize = 384;
/// The most values in a message, so that its trees and its tool's requests fit into a client's share of memory together.
const MOST_VALUES: usize = 50_000;

pub(super) fn routes(api: Router) -> Router<App> {
    Router::new().route(MCP_PATH, any(move |caller, request| serve(api, caller, request)))
}

async fn serve(router: Router, caller: Caller, request: Request) -> Result<Response> {
    let (mut head, body) = request.into_parts();
    check_origin(&caller.app, &head.headers)?;
    head.headers.remove(header::AUTHORIZATION);
    let message = read_bytes(body, JSON).await?;
    let values = message.iter().filter(|mark| b",[{".contains(mark)).count();
    if values > MOST_VALUES {
        return Err(Code::TooLarge.with(format!("a message may hold {MOST_VALUES} commas and opening brackets")));
    }
    limits::reserve_and_offload(values * BYTES_PER_VALUE).await?;

    // The library's own checks take fixed lists, and a site behind a proxy may have any name.
    let config = StreamableHttpServerConfig::default().disable_allowed_hosts().disable_allowed_origins();
    let handler = Handler { router, caller };
    let service = StreamableHttpService::new(
        move || Ok(handler.clone()),
        Arc::new(NeverSessionManager::default()),
        config.with_legacy_session_mode(false).with_json_response(true),
    );
    Ok(service.handle(Request::from_parts(head, Body::from(message))).await.map(Body::new))
}

/// Refuses a page of another site, as the protocol demands, unless the operator has named that site.
fn check_origin(app: &App, headers: &HeaderMap) -> Result<()> {
    for origin in headers.get_all(header::ORIGIN).iter().filter(|origin| !app.policy.named_origins.contains(origin)) {
        let own = app.site.url(headers, "/")?;
        // Any page can point its own domain name at this server, and is then named by the request's `Host`.
        let may_be_rebound = !app.site.has_public_url()
            && own.scheme() == "http"
            && own.domain().is_some_and(|name| name != "localhost");
        if may_be_rebound || *origin != own.origin().ascii_serialization() {
            return Err(Error::NotAllowed(
                "/mcp takes only the Origin of this site's --public-url, and those that --cors-origin names",
            ));
        }
    }
    Ok(())
}

/// What answers one message.
#[derive(Clone)]
struct Handler {
    router: Router,
    caller: Caller,
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("turnkeep", env!("CARGO_PKG_VERSION")))
            .with_instructions(wording::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.clone()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == call.name) else {
            let names: Vec<_> = TOOLS.iter().map(|tool| &*tool.name).collect();
            return Err(ErrorData::invalid_params(format!("there is no such tool; use {}", names.join(", ")), None));
        };
        let mut api = Api::new(self.router.clone(), self.caller.clone());
        let work = async {
            tools::call(&mut api, &tool.name, Arguments::read(tool, call.arguments.unwrap_or_default())?).await
        };
        // The library runs a tool in a task of its own, which outlives a client that hangs up.
        let outcome = context.ct.run_until_cancelled(work).await;
        let outcome = outcome.ok_or_else(|| ErrorData::internal_error("the client has gone", None))?;
        Ok(wording::result(outcome, api.new_token()).into())
    }
}
