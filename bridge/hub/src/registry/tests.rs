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
    let new = NewTab {
        wanted_id: Some(id),
        origin,
        route,
        capabilities: Capabilities::FULL,
        user_agent: String::new(),
        had_hub: false,
    };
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

#[test]
fn the_tab_that_a_session_last_used_is_active_until_the_user_turns_to_one_as_close() {
    let mut registry = Registry::default();
    let shop = agent(&mut registry, "/shop");
    let unknown = tab(&mut registry, "unknown", "http://localhost:3001", PORT, None);
    let foreign = tab(&mut registry, "foreign", "http://localhost:3002", PORT, Some("/elsewhere"));
    tab(&mut registry, "own", "http://localhost:3000", PORT, Some("/shop"));
    let active_after = |used: &str, focused: &Tab, at| {
        *shop.last_tab.lock() = Some((used.into(), 5));
        focused.set_presence_if_away(Presence { focused_at: at, ..Presence::default() });
        seen_by(&registry, &shop).remove(0)
    };
    assert_eq!(active_after("own", &unknown, 4), "own");
    assert_eq!(active_after("foreign", &unknown, 4), "foreign");
    assert_eq!(active_after("own", &foreign, 6), "own");
    assert_eq!(active_after("own", &unknown, 6), "unknown");
}

#[test]
fn a_nested_repository_without_an_agent_belongs_to_the_innermost_project_around_it() {
    let mut registry = Registry::default();
    let sessions = ["/unrelated", "/code", "/code/shop"].map(|project| agent(&mut registry, project));
    tab(&mut registry, "nested", "http://localhost:3000", PORT, Some("/code/shop/web"));
    assert_eq!(sessions.each_ref().map(|session| seen_by(&registry, session).len()), [0, 0, 1]);
    agent(&mut registry, "/code/shop/web");
    assert!(seen_by(&registry, &sessions[2]).is_empty());
}

#[test]
fn a_pause_passes_on_until_the_user_resumes_the_tab_that_took_it() {
    let mut registry = Registry::default();
    let paused = tab(&mut registry, "paused", "http://localhost:3000", PORT, None);
    registry.set_paused(&paused, true);
    let reloading = tab(&mut registry, "reloading", "http://localhost:3001", PORT, None);
    assert!(!registry.inherit_pause(&reloading, Some(reloading.last_seen()), false));
    let sign_in = tab(&mut registry, "signin", "http://localhost:4000", PORT, None);
    assert!(registry.inherit_pause(&sign_in, None, true) && sign_in.is_paused());
    registry.set_paused(&sign_in, false);
    let later = tab(&mut registry, "later", "http://localhost:4001", PORT, None);
    assert!(!registry.inherit_pause(&later, None, false));
}
