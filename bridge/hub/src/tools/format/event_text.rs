//! The events that read as one line of text. Version 1 of the JSONL export holds these very words.

use serde::Serialize;
use serde_json::{Map, Value, json};
use tabwire_protocol::wire::events::{
    ActionEvent, BuildEvent, DesignStateEvent, DialogEvent, Event, InteractionEvent, InteractionKind, Level,
    MessageEvent, MutationEvent, MutationKind, NORMAL_CLOSURES, PerformanceEvent, ProcessEvent, ScreenshotEvent,
    WebsocketEvent,
};
use tabwire_redact::text::quote;

const UPDATE_CHARACTERS: usize = 2000;

/// Logs, requests and navigations have no one text.
pub fn text(event: &Event) -> Option<String> {
    Some(match event {
        Event::Console(_) | Event::Http(_) | Event::Navigation(_) => return None,
        Event::Websocket(event) => websocket(event),
        Event::Performance(event) => performance(event),
        Event::Custom(event) => event.text.clone(),
        Event::Interaction(event) => interaction(event),
        Event::Action(event) => action(event),
        Event::Dialog(DialogEvent { kind, message, accepted }) => {
            format!("{} {}: {message}", name_of(kind), if *accepted { "accepted" } else { "dismissed" })
        }
        Event::Mutation(event) => mutation(event),
        Event::Build(BuildEvent::Update { files, reload }) => update(files, *reload),
        Event::Process(ProcessEvent::Exit { process, code: Some(code), .. }) => {
            format!("process {process} ended with code {code}")
        }
        Event::Process(ProcessEvent::Exit { process, code: None, .. }) => format!("process {process} ended"),
        Event::Screenshot(event) => screenshot(event),
        Event::Build(BuildEvent::Error { message: text, .. })
        | Event::Process(ProcessEvent::Line { text, .. })
        | Event::Execution { code: text }
        | Event::Response { text, .. }
        | Event::Sketch { caption: text } => text.clone(),
        Event::DesignState(DesignStateEvent::Selected { target }) => format!("selected {target}"),
        Event::PanelMessage(event)
        | Event::DesignRequest(event)
        | Event::DesignChat(event)
        | Event::DesignState(DesignStateEvent::Accepted(event)) => message(event),
    })
}

/// The level that goes with [`text`].
pub fn level(event: &Event) -> Option<Level> {
    match event {
        Event::Custom(custom) => Some(custom.level),
        Event::Websocket(WebsocketEvent::Closed { code, .. }) if !NORMAL_CLOSURES.contains(code) => Some(Level::Warn),
        _ => event.is_failure().then_some(Level::Error),
    }
}

/// The details that go with [`text`].
pub fn data(event: &Event) -> Option<Value> {
    match event {
        Event::Custom(custom) => custom.data.clone(),
        Event::Build(BuildEvent::Update { files, reload }) => Some(json!({ "reload": reload, "files": files })),
        Event::Build(BuildEvent::Error { file, line, .. }) => {
            let mut place = Map::from_iter([("file".into(), json!(file)), ("line".into(), json!(line))]);
            place.retain(|_, value| !value.is_null());
            Some(place.into())
        }
        Event::Process(ProcessEvent::Line { process, .. } | ProcessEvent::Exit { process, .. }) => {
            Some(json!({ "process": process }))
        }
        _ => None,
    }
}

/// The name that a variant has in JSON.
pub fn name_of(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().into()
}

pub fn screenshot(ScreenshotEvent { selector, full_page, width, height, scale }: &ScreenshotEvent) -> String {
    let subject = match selector.as_deref().filter(|selector| !selector.is_empty()) {
        Some(selector) => quote(selector, 200),
        None if *full_page => "The full page".into(),
        None => "The viewport".into(),
    };
    let mut text = format!("{subject}, {width}x{height} px");
    if *scale != 1.0 {
        text += &format!(", at {:.0}% of CSS size", scale * 100.0);
    }
    text
}

fn websocket(event: &WebsocketEvent) -> String {
    match event {
        WebsocketEvent::Opened { url } => format!("opened {url}"),
        WebsocketEvent::Frame { url, direction, payload, .. } if payload.is_empty() => {
            format!("{} {url}", name_of(direction))
        }
        WebsocketEvent::Frame { url, direction, payload, .. } => format!("{} {url} {payload}", name_of(direction)),
        WebsocketEvent::Closed { url, code, reason, .. } => format!("closed {url} {code} {reason}").trim_end().into(),
    }
}

fn performance(event: &PerformanceEvent) -> String {
    match event {
        PerformanceEvent::Load { duration, first_byte, dom_ready, resources } => {
            format!(
                "loaded in {duration} ms (first byte {first_byte} ms, DOM ready {dom_ready} ms), {resources} resources"
            )
        }
        PerformanceEvent::SlowResource { url, duration } => format!("{url} took {duration} ms"),
        PerformanceEvent::LongTask { duration } => format!("page blocked for {duration} ms"),
    }
}

fn interaction(InteractionEvent { kind, target, label, value, position }: &InteractionEvent) -> String {
    let done = format!("{} {target}", name_of(kind));
    if let Some((left, top)) = position {
        return format!("{done} to {left},{top}");
    }
    match (kind, value.as_ref().or(label.as_ref())) {
        (InteractionKind::Key, Some(key)) => format!("key {key} in {target}"),
        (InteractionKind::Input, None) => format!("{done} (secret, not recorded)"),
        (_, Some(text)) => format!("{done} '{text}'"),
        (_, None) => done,
    }
}

fn action(ActionEvent { kind, selector, target, value, session }: &ActionEvent) -> String {
    let mut words = vec![format!("agent {session}:"), name_of(kind)];
    words.extend(target.clone().or(selector.clone()));
    words.extend(value.as_ref().map(|value| format!("'{value}'")));
    words.join(" ")
}

fn mutation(MutationEvent { counts, more_changes, places, more_places }: &MutationEvent) -> String {
    let or_more = if *more_changes { "+" } else { "" };
    let mut changes = Vec::new();
    for (kind, count) in counts {
        let what = match kind {
            MutationKind::Added => "added",
            MutationKind::Removed => "removed",
            MutationKind::Attribute => "attributes changed",
            MutationKind::Text => "texts changed",
        };
        changes.push(format!("{count}{or_more} {what}"));
    }
    format!("{} in {}{}", changes.join(", "), places.join(", "), if *more_places { " and elsewhere" } else { "" })
}

fn update(files: &[String], reload: bool) -> String {
    let text = format!("{} {}", if reload { "reload" } else { "hot update" }, files.join(", "));
    if text.chars().count() <= UPDATE_CHARACTERS {
        return text.trim_end().into();
    }
    text.chars().take(UPDATE_CHARACTERS - 1).chain(['…']).collect()
}

fn message(MessageEvent { message, attachments }: &MessageEvent) -> String {
    if attachments.is_empty() { message.clone() } else { format!("{message} [{attachments}]").trim().into() }
}
