//! What the browser gets while the target does not answer, or redirects without end.

use std::time::Duration;

use hyper::{Request, Response, StatusCode, header::USER_AGENT, http::uri::PathAndQuery};
use lol_html::{RewriteStrSettings, element, html_content::ContentType, rewrite_str};
use tokio::time::{sleep, timeout};

use crate::{
    Body, Client, ClientError, RESERVED_PATH,
    body::{own_response, whole},
    client::OWN_USER_AGENT,
    inject,
    route::Route,
};

/// Among the page script's own paths, so that it does not log the request as the app's.
pub const WAIT_PATH: &str = "/tabwire/target";

const PROBE_INTERVAL: Duration = Duration::from_millis(200);
/// Bounds how long a waiting tab holds one of the browser's six connections.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub async fn explain(route: &Route, client: &Client, error: &ClientError, is_document: bool) -> Response<Body> {
    let target = &route.target;
    // Reloading a page that breaks a running server would never end.
    let only_this_request =
        matches!(error, ClientError::Broken(_)) && is_document && target_answers(route, client).await;
    let (headline, advice) = match error {
        ClientError::Tls(_) => (
            "has no trusted HTTPS connection",
            format!("Trust its certificate (mkcert -install), or run: tabwire proxy {target} --insecure"),
        ),
        _ if only_this_request => ("dropped the request", "See the server's output, then reload this page.".into()),
        _ => ("is not answering", "Start the dev server. This page reloads when it is back.".into()),
    };
    if !is_document {
        return own_response(StatusCode::BAD_GATEWAY, "text/plain", format!("Tabwire's proxy: {target}: {error}"));
    }
    let headline = format!("{} {headline}", target.authority());
    let wait_url = if only_this_request { String::new() } else { format!("{RESERVED_PATH}{WAIT_PATH}") };
    own_response(StatusCode::BAD_GATEWAY, "text/html", page(&headline, &advice, &error.to_string(), &wait_url))
}

pub fn redirect_loop(route: &Route, cycle: &str) -> Response<Body> {
    let headline = format!("{} redirects in a loop", route.target.authority());
    let advice = "See why each of these pages sends the browser on, then reload. A missing cookie is a common cause.";
    own_response(StatusCode::LOOP_DETECTED, "text/html", page(&headline, advice, cycle, ""))
}

/// It carries the script too, so that the agent keeps its tab and can read what is wrong.
fn page(headline: &str, advice: &str, cause: &str, wait_url: &str) -> String {
    let mut settings = RewriteStrSettings::new()
        .append_element_content_handler(element!("head", |head| {
            head.prepend(&inject::script_tag(None), ContentType::Html);
            Ok(())
        }))
        .append_element_content_handler(element!("body", |body| Ok(body.set_attribute("data-wait", wait_url)?)));
    for (selector, text) in [("title", headline), ("h1", headline), ("#advice", advice), ("#cause", cause)] {
        settings = settings.append_element_content_handler(element!(selector, move |slot| {
            slot.set_inner_content(text, ContentType::Text);
            Ok(())
        }));
    }
    rewrite_str(include_str!("outage.html"), settings).expect("the template is valid")
}

/// Waiting here spares the page a timer, which a hidden tab would withhold. Both outcomes are successes, since browsers
/// log every other status as an error.
pub async fn wait_for_target(route: &Route, client: &Client) -> Response<Body> {
    let until_up = async {
        while !target_answers(route, client).await {
            sleep(PROBE_INTERVAL).await;
        }
    };
    let state = if timeout(LONGEST_WAIT, until_up).await.is_ok() { "up" } else { "down" };
    own_response(StatusCode::OK, "text/plain", state.into())
}

/// A whole request, because Docker and SSH accept connections for a server that is down. The path is one that no app
/// has to render, and any status will do.
async fn target_answers(route: &Route, client: &Client) -> bool {
    let uri = route.upstream(PathAndQuery::from_static("/favicon.ico"));
    let request = Request::head(uri).header(USER_AGENT, OWN_USER_AGENT).body(whole("")).expect("its parts are valid");
    client.send(request).await.is_ok()
}
