//! Makes an event fit to keep: every part of it redacted and capped.

use std::{borrow::Cow, collections::BTreeMap};

use serde_json::Value;
use tabwire_protocol::wire::events::{
    ActionEvent, BuildEvent, ConsoleEvent, CustomEvent, DesignStateEvent, Event, HttpEvent, InteractionEvent,
    MessageEvent, PerformanceEvent, ProcessEvent, RpcError, WebsocketEvent,
};

use super::{Entry, rpc};
use tabwire_redact::{Redactor, Scanner};

/// The cap on a body, on an event's text, and on the arguments of one console call.
pub const BODY_BYTES: usize = 10 << 10;
const STACK_BYTES: usize = 6 << 10;
const LINE_BYTES: usize = 2 << 10;
const NAME_BYTES: usize = 100;
const MAX_NAMES: usize = 20;
const HEADERS_BYTES: usize = 6 << 10;
/// Text that was cut ends in this, a count and `]`, whether a page or the journal cut it.
pub const CUT: &str = "…[truncated from ";

/// Returns about how much memory the event then takes.
pub(super) fn sanitize(redactor: &Redactor, being_typed: &[String], event: &mut Event) -> usize {
    rpc::note_errors(event);
    run(redactor, Sanitizer { scanner: redactor.recording(being_typed), bytes: 0, is_capped: false }, event)
}

/// For an event that was sanitized before its redactor learned another secret.
pub(super) fn redact_again(redactor: &Redactor, event: &mut Event) -> usize {
    run(redactor, Sanitizer { scanner: redactor.recording(&[]), bytes: 0, is_capped: true }, event)
}

fn run(redactor: &Redactor, mut sanitizer: Sanitizer, event: &mut Event) -> usize {
    redactor.thoroughly(|| {
        sanitizer.bytes = size_of::<Entry>();
        sanitizer.event(event);
        sanitizer.is_capped = true;
    });
    sanitizer.bytes
}

struct Sanitizer<'a> {
    scanner: Scanner<'a>,
    bytes: usize,
    /// Marks may have taken text past its cap, and must not be cut.
    is_capped: bool,
}

impl Sanitizer<'_> {
    fn event(&mut self, event: &mut Event) {
        match event {
            Event::Console(console) => self.console(console),
            Event::Http(http) => self.http(http),
            Event::Navigation(navigation) => self.text(&mut navigation.url, LINE_BYTES),
            Event::Websocket(WebsocketEvent::Opened { url })
            | Event::Performance(PerformanceEvent::SlowResource { url, .. }) => self.text(url, BODY_BYTES),
            Event::Performance(PerformanceEvent::Load { .. } | PerformanceEvent::LongTask { .. }) => {}
            Event::Websocket(WebsocketEvent::Frame { url, payload, rpc_errors, .. }) => {
                self.text(url, LINE_BYTES);
                self.text(payload, BODY_BYTES);
                self.rpc_errors(rpc_errors);
            }
            Event::Websocket(WebsocketEvent::Closed { url, reason, .. }) => {
                self.text(url, LINE_BYTES);
                self.text(reason, LINE_BYTES);
            }
            Event::Custom(custom) => self.custom(custom),
            Event::Interaction(InteractionEvent { kind: _, target, label, value, position: _ }) => {
                self.text(target, LINE_BYTES);
                self.optional(label, LINE_BYTES);
                self.optional(value, LINE_BYTES);
            }
            Event::Action(ActionEvent { kind: _, selector, target, value, session }) => {
                self.optional(selector, LINE_BYTES);
                self.optional(target, LINE_BYTES);
                self.optional(value, BODY_BYTES);
                self.text(session, NAME_BYTES);
            }
            Event::Dialog(dialog) => self.text(&mut dialog.message, BODY_BYTES),
            Event::Mutation(mutation) => {
                mutation.counts.truncate(MAX_NAMES);
                mutation.counts.shrink_to_fit();
                self.names(&mut mutation.places);
            }
            Event::Build(BuildEvent::Update { files, reload: _ }) => self.names(files),
            Event::Build(BuildEvent::Error { message, file, line: _ }) => {
                self.text(message, BODY_BYTES);
                self.optional(file, LINE_BYTES);
            }
            Event::Process(ProcessEvent::Line { process, text, .. }) => {
                self.text(process, LINE_BYTES);
                self.text(text, BODY_BYTES);
            }
            Event::Process(ProcessEvent::Exit { process, .. }) => self.text(process, LINE_BYTES),
            Event::Screenshot(screenshot) => self.optional(&mut screenshot.selector, LINE_BYTES),
            Event::Execution { code: text }
            | Event::Response { text, .. }
            | Event::Sketch { caption: text }
            | Event::DesignState(DesignStateEvent::Selected { target: text }) => self.text(text, BODY_BYTES),
            Event::PanelMessage(sent)
            | Event::DesignRequest(sent)
            | Event::DesignChat(sent)
            | Event::DesignState(DesignStateEvent::Accepted(sent)) => {
                let MessageEvent { message, attachments } = sent;
                self.text(message, BODY_BYTES);
                self.text(attachments, LINE_BYTES);
            }
        }
    }

    fn names(&mut self, names: &mut Vec<String>) {
        names.truncate(MAX_NAMES);
        names.shrink_to_fit();
        for name in names {
            self.bytes += size_of::<String>();
            self.text(name, LINE_BYTES / 2);
        }
    }

    fn console(&mut self, ConsoleEvent { level: _, args, method: _, stack, caller, component }: &mut ConsoleEvent) {
        self.list(args, &mut { BODY_BYTES });
        self.scanner.values(args);
        self.optional(stack, STACK_BYTES);
        self.optional(caller, STACK_BYTES);
        self.optional(component, LINE_BYTES);
    }

    fn http(&mut self, http: &mut HttpEvent) {
        self.text(&mut http.id, NAME_BYTES);
        self.text(&mut http.method, NAME_BYTES);
        self.headers(&mut http.request_headers);
        self.headers(&mut http.response_headers);
        self.text(&mut http.url, LINE_BYTES);
        self.optional(&mut http.error, LINE_BYTES);
        let scanner = self.scanner;
        self.scanner = scanner.sent();
        self.optional(&mut http.request_body, BODY_BYTES);
        self.scanner = scanner;
        self.optional(&mut http.response_body, BODY_BYTES);
        self.optional(&mut http.trigger, NAME_BYTES);
        self.optional(&mut http.caller, STACK_BYTES);
        self.optional(&mut http.final_url, LINE_BYTES);
        self.rpc_errors(&mut http.rpc_errors);
    }

    fn rpc_errors(&mut self, errors: &mut Vec<RpcError>) {
        errors.truncate(rpc::MAX_ERRORS);
        errors.shrink_to_fit();
        for RpcError { operation, message } in errors {
            self.optional(operation, NAME_BYTES);
            self.text(message, LINE_BYTES / 2);
        }
    }

    fn custom(&mut self, CustomEvent { text, level: _, data }: &mut CustomEvent) {
        self.text(text, BODY_BYTES);
        if let Some(data) = data {
            self.value(data, &mut { BODY_BYTES });
            self.scanner.value(data);
        }
    }

    fn headers(&mut self, headers: &mut BTreeMap<String, String>) {
        let (mut room, count) = (HEADERS_BYTES, headers.len());
        headers.retain(|name, value| {
            self.field(name, value, LINE_BYTES / 2);
            let Some(left) = room.checked_sub(name.len() + value.len() + 8) else { return false };
            room = left;
            self.bytes += name.len() + 2 * size_of::<String>();
            true
        });
        if headers.len() < count {
            headers.insert("…".into(), "more headers".into());
        }
    }

    fn optional(&mut self, text: &mut Option<String>, limit: usize) {
        if let Some(text) = text {
            self.text(text, limit);
        }
    }

    fn text(&mut self, text: &mut String, limit: usize) {
        self.field("", text, limit);
    }

    fn field(&mut self, name: &str, text: &mut String, limit: usize) {
        let (content, ending) = split_cut(text);
        let limit = if self.is_capped { content.len() } else { limit };
        let kept = self.scanner.field(name, content, limit);
        if content.len() > limit && ending.is_empty() {
            *text = format!("{kept}{CUT}{}]", content.chars().count());
        } else if content.len() > limit || matches!(kept, Cow::Owned(_)) {
            *text = format!("{kept}{ending}");
        }
        self.bytes += text.len();
    }

    /// Caps a value, and takes its size from `room`.
    fn value(&mut self, value: &mut Value, room: &mut usize) {
        self.bytes += size_of::<Value>();
        *room = room.saturating_sub(4);
        match value {
            Value::String(text) => {
                if text.len() > *room {
                    self.text(text, NAME_BYTES.max(*room));
                } else {
                    self.bytes += text.len();
                }
                *room = room.saturating_sub(text.len());
            }
            Value::Array(items) => self.list(items, room),
            Value::Object(fields) => {
                let count = fields.len();
                fields.retain(|key, value| {
                    let Some(left) = room.checked_sub(key.len() + 1) else { return false };
                    *room = left;
                    self.bytes += key.len() + size_of::<String>();
                    self.value(value, room);
                    true
                });
                if fields.len() < count {
                    *fields = std::mem::take(fields).into_iter().chain([("…".into(), "more keys".into())]).collect();
                }
            }
            _ => *room = room.saturating_sub(4),
        }
    }

    fn list(&mut self, items: &mut Vec<Value>, room: &mut usize) {
        let mut kept = 0;
        while kept < items.len() && *room > 0 {
            self.value(&mut items[kept], room);
            kept += 1;
        }
        if kept < items.len() {
            items.truncate(kept);
            items.push("…more items".into());
            items.shrink_to_fit();
        }
    }
}

/// Parts text from the ending that says that it was cut.
fn split_cut(text: &str) -> (&str, &str) {
    let tail = text.floor_char_boundary(text.len().saturating_sub(CUT.len() + 24));
    text.split_at(text[tail..].find(CUT).filter(|_| text.ends_with(']')).map_or(text.len(), |at| tail + at))
}
