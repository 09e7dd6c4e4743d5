//! Pairing, on plain data.

use std::{io, sync::Arc};

use tabwire_browser::Capabilities;
use tabwire_protocol::{control::Decision, variables::Environment, wire::link::Presence};

use super::{origin::Origin, route::Route, session::Session, state::Registry, tab::Tab, tabs::NewTab};

const PORT: u16 = 8765;

fn caller(project: Option<&str>) -> Session {
    Session::terminal(project.unwrap_or("/").into(), project.map(Into::into), Environment::default()).unwrap()
}

fn agent(registry: &mut Registry, project: &str) -> Arc<Session> {
    registry.register(caller(Some(project)), None, &mut |_| Ok(())).unwrap()
}

fn tab(registry: &mut Registry, id: &str, origin: &str, port: u16, project: Option<&str>) -> Arc<Tab> {
    let route = Route { port, project: project.map(Into::into), ..Route::default() };
    let origin = Origin::parse(origin).unwrap();
    let new =
        NewTab { wanted_id: Some(id), origin, route, capabilities: Capabilities::FULL, user_agent: String::new() };
    registry.add_tab(new).unwrap()
}

fn seen_by(registry: &Registry, session: &Session) -> Vec<String> {
    registry.tabs_of(session).iter().map(|tab| tab.id.clone()).collect()
}

#[test]
fn a_session_takes_the_next_port_that_is_free() {
    let mut registry = Registry::default();
    assert_eq!(agent(&mut registry, "/shop").port, PORT);
    let mut listen = |port| if port == PORT + 1 { Err(io::ErrorKind::AddrInUse.into()) } else { Ok(()) };
    assert_eq!(registry.register(caller(Some("/blog")), None, &mut listen).unwrap().port, PORT + 2);
}

#[test]
fn a_tab_goes_to_its_servers_project_whichever_port_it_dialled() {
    let mut registry = Registry::default();
    let (shop, blog) = (agent(&mut registry, "/shop"), agent(&mut registry, "/blog"));
    tab(&mut registry, "ofblog", "http://localhost:3001", shop.port, Some("/blog"));
    tab(&mut registry, "unknown", "http://localhost:3002", shop.port, None);
    assert_eq!(seen_by(&registry, &shop), ["unknown"]);
    assert_eq!(seen_by(&registry, &blog), ["ofblog"]);
}

#[test]
fn a_projects_tabs_wait_for_its_next_session() {
    let mut registry = Registry::default();
    let (shop, blog) = (agent(&mut registry, "/shop"), agent(&mut registry, "/blog"));
    tab(&mut registry, "byproject", "http://localhost:3001", shop.port, Some("/blog"));
    tab(&mut registry, "byport", "http://localhost:3002", blog.port, None);
    registry.remove_session(&blog);
    registry.update_ports(PORT, Vec::new(), &mut |_| Ok(()));
    let other = agent(&mut registry, "/other");
    assert!(seen_by(&registry, &shop).is_empty() && seen_by(&registry, &other).is_empty());
    let next = agent(&mut registry, "/blog");
    assert_eq!((next.port, seen_by(&registry, &next).len()), (blog.port, 2));
}

#[test]
fn sessions_of_one_project_share_its_tabs_but_for_those_on_their_own_port() {
    let mut registry = Registry::default();
    let (first, second) = (agent(&mut registry, "/shop"), agent(&mut registry, "/shop"));
    tab(&mut registry, "own", "http://localhost:3001", second.port, Some("/shop"));
    tab(&mut registry, "shared", "http://localhost:3000", first.port, Some("/shop"));
    assert_eq!(seen_by(&registry, &first), ["shared"]);
    assert_eq!(seen_by(&registry, &second), ["own", "shared"]);
}

#[test]
fn the_users_assignment_beats_the_servers_project() {
    let mut registry = Registry::default();
    let (shop, blog) = (agent(&mut registry, "/shop"), agent(&mut registry, "/blog"));
    let tab = tab(&mut registry, "app", "http://localhost:3000", PORT, Some("/shop"));
    registry.settings.origin_projects.insert(tab.origin.clone(), "/blog".into());
    assert_eq!((seen_by(&registry, &shop).len(), seen_by(&registry, &blog).len()), (0, 1));
}

#[test]
fn the_tab_that_the_user_focused_last_comes_first() {
    let mut registry = Registry::default();
    let shop = agent(&mut registry, "/shop");
    let older = tab(&mut registry, "older", "http://localhost:3000", PORT, Some("/shop"));
    tab(&mut registry, "newer", "http://localhost:3000", PORT, Some("/shop"));
    assert_eq!(seen_by(&registry, &shop), ["newer", "older"]);
    older.set_presence_if_away(Presence { focused_at: 1, ..Presence::default() });
    assert_eq!(seen_by(&registry, &shop), ["older", "newer"]);
}

#[test]
fn a_remote_origin_is_seen_only_while_it_is_allowed() {
    let mut registry = Registry::default();
    let shop = agent(&mut registry, "/shop");
    let tab = tab(&mut registry, "staging", "https://staging.example", PORT, None);
    assert!(seen_by(&registry, &shop).is_empty());
    registry.decide(&tab.origin, Decision::AllowOnce, true);
    assert_eq!(seen_by(&registry, &shop), ["staging"]);
    registry.decide(&tab.origin, Decision::Deny, false);
    assert!(seen_by(&registry, &shop).is_empty());
}

#[test]
fn a_terminal_sees_its_projects_tabs_and_no_other_agents() {
    let mut registry = Registry::default();
    agent(&mut registry, "/shop");
    agent(&mut registry, "/blog");
    tab(&mut registry, "ofshop", "http://localhost:3000", PORT, Some("/shop"));
    tab(&mut registry, "ofblog", "http://localhost:3001", PORT, Some("/blog"));
    assert_eq!(seen_by(&registry, &caller(Some("/blog"))), ["ofblog"]);
    assert!(seen_by(&registry, &caller(None)).is_empty());
}
