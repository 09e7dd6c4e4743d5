//! The report's lines on what the page saw: dialogs, navigation, changes, and what is still to come.

use tabwire_protocol::wire::{
    acting::{Change, ChangeKind, Dialog, Effects},
    events::is_failed_request,
    source::StateReport,
};
use tabwire_redact::{
    Redactor,
    text::{cut, path_at},
};

/// Over all the steps of a call. The latest are kept, since they show how the page stands.
const MAX_CHANGES: usize = 12;
const MAX_PENDING: usize = 3;
const TEXT_BYTES: usize = 100;
const MESSAGE_BYTES: usize = 240;
const URL_BYTES: usize = 120;

#[derive(Default)]
pub struct Report {
    observations: Vec<Observation>,
    /// Changes that the page counted and did not list: in earlier documents, and in this one.
    earlier_more_changes: usize,
    more_changes: usize,
    /// Where among the observations those of the page's present watch begin.
    watch_start: usize,
    /// Whether any step changed the page, even if a later one undid that.
    pub was_changed: bool,
    pending: Vec<String>,
    deferred: Vec<String>,
    /// Where a navigation was going that has not arrived; empty when that is unknown.
    pub unreached: Option<String>,
    navigated: bool,
    /// The page was not watched for a while, so no change can be ruled out.
    has_gap: bool,
    pub touched: bool,
    /// Whether a document came with the status of a failure.
    pub met_error_page: bool,
    /// Of the latest step that changed any.
    pub state: StateReport,
}

enum Observation {
    Change(Change),
    Dialog(Dialog),
    Navigation { url: String, title: String },
    Title(String),
    Line(String),
}

impl Report {
    pub fn add_line(&mut self, line: String) {
        self.observations.push(Observation::Line(line));
    }

    pub fn add_arrival(&mut self, url: String, title: String) {
        // What was under way in the document before has ended with it.
        (self.pending, self.deferred, self.unreached) = Default::default();
        self.add_navigation(url, title);
    }

    pub fn note_gap(&mut self) {
        self.has_gap = true;
    }

    fn add_navigation(&mut self, url: String, title: String) {
        self.navigated = true;
        self.observations.push(Observation::Navigation { url, title });
    }

    pub fn add_effects(&mut self, effects: Effects) {
        if effects.continues_changes {
            self.drop_changes_of_present_watch();
        } else {
            self.watch_start = self.observations.len();
            self.earlier_more_changes += self.more_changes;
        }
        self.observations.extend(effects.dialogs.into_iter().map(Observation::Dialog));
        match (effects.url, effects.title) {
            (Some(url), title) => self.add_navigation(url, title.unwrap_or_default()),
            (None, title) => self.observations.extend(title.map(Observation::Title)),
        }
        if let Some(status) = effects.status.filter(|status| is_failed_request(Some(*status), None)) {
            self.met_error_page = true;
            self.add_line(format!("that page came with status {status}"));
        }
        self.was_changed |= !effects.changes.is_empty();
        self.touched |= !effects.browser_effects.is_empty();
        self.observations.extend(effects.changes.into_iter().map(Observation::Change));
        self.observations.extend(effects.browser_effects.into_iter().chain(effects.notes).map(Observation::Line));
        if let Some(state) = effects.state {
            self.state = state;
        }
        self.more_changes = effects.more_changes as usize;
        (self.pending, self.deferred) = (effects.pending, effects.deferred);
    }

    /// The page tells the net result of all the steps that it has watched, which replaces what it told before.
    fn drop_changes_of_present_watch(&mut self) {
        let mut watched = self.observations.split_off(self.watch_start);
        watched.retain(|observation| !matches!(observation, Observation::Change(_)));
        self.observations.extend(watched);
    }

    pub fn has_unfinished_work(&self) -> bool {
        !self.pending.is_empty() || !self.deferred.is_empty() || self.unreached.is_some()
    }

    fn unlisted_changes(&self) -> usize {
        self.earlier_more_changes + self.more_changes
    }

    fn changes(&self) -> usize {
        self.observations.iter().filter(|it| matches!(it, Observation::Change(_) | Observation::Title(_))).count()
    }

    /// Whether the page looks as it did, but for the fields that were written in.
    pub fn is_eventless(&self) -> bool {
        self.changes() + self.unlisted_changes() == 0 && !self.has_gap && !self.navigated && self.unreached.is_none()
    }

    pub fn negative(&self) -> Option<String> {
        let otherwise = if self.touched { " else" } else { "" };
        let so_far = if self.has_unfinished_work() { " yet" } else { "" };
        let line = match self.was_changed {
            true => "the page changed, and is now as it began".into(),
            false => format!("nothing{otherwise} changed{so_far}"),
        };
        self.is_eventless().then_some(line)
    }

    /// `is_connected` says whether the tab has a document now.
    pub fn lines(&self, redactor: &Redactor, origin: &str, is_connected: bool) -> Vec<String> {
        let writer = Writer { redactor, origin, is_connected };
        let changes = self.observations.iter().filter(|it| matches!(it, Observation::Change(_))).count();
        let too_many = changes.saturating_sub(MAX_CHANGES);
        let mut skipped = 0..too_many;
        let shown =
            self.observations.iter().filter(|it| !matches!(it, Observation::Change(_)) || skipped.next().is_none());
        let mut lines: Vec<_> = shown.map(|observation| writer.observation(observation)).collect();
        if self.unlisted_changes() + too_many > 0 {
            lines.push(format!("{} more changes; snapshot shows the page", self.unlisted_changes() + too_many));
        }
        lines.extend(self.unreached.as_ref().map(|destination| writer.unreached(destination)));
        lines.extend(writer.list("still pending", &self.pending));
        lines.extend(writer.list("not waited for", &self.deferred));
        lines
    }
}

/// A URL of the tab's own origin is given as its path. Redact it first.
pub fn short_url(origin: &str, url: &str) -> String {
    cut(path_at(url, origin).unwrap_or(url), URL_BYTES).into_owned()
}

/// Puts the page's text into lines, redacting each piece before it is cut.
struct Writer<'a> {
    redactor: &'a Redactor,
    origin: &'a str,
    is_connected: bool,
}

impl Writer<'_> {
    /// With a space before it; nothing for no text.
    fn quoted(&self, text: &str, max: usize) -> String {
        if text.is_empty() { String::new() } else { format!(" {}", self.redactor.quote(text, max)) }
    }

    fn plain(&self, text: &str, max: usize) -> String {
        self.redactor.cut(text, max)
    }

    fn url(&self, url: &str) -> String {
        short_url(self.origin, &self.redactor.text(url))
    }

    fn observation(&self, observation: &Observation) -> String {
        match observation {
            Observation::Change(change) => self.change(change),
            Observation::Dialog(Dialog { kind, message, accepted }) => {
                let answer = match (accepted, kind.as_str()) {
                    (true, _) => "accepted",
                    (false, "confirm" | "prompt") => "dismissed; dialog: \"accept\" accepts it",
                    (false, _) => "dismissed",
                };
                format!("{}{} {answer}", cut(kind, 20), self.quoted(message, MESSAGE_BYTES))
            }
            Observation::Navigation { url, title } => {
                format!("navigated to {}{}", self.url(url), self.quoted(title, TEXT_BYTES))
            }
            Observation::Title(title) => format!("~ title{}", self.quoted(title, TEXT_BYTES)),
            Observation::Line(line) => self.plain(line, MESSAGE_BYTES),
        }
    }

    fn change(&self, Change { kind, subject, text, detail, count }: &Change) -> String {
        let sign = match kind {
            ChangeKind::Added => "+",
            ChangeKind::Removed => "-",
            ChangeKind::Changed => "~",
            ChangeKind::Focused => "focus on",
        };
        let subject = self.plain(subject, TEXT_BYTES);
        let who = if *count > 1 { format!("{count} like {subject}") } else { subject };
        let what = match (kind, detail.as_str()) {
            (ChangeKind::Changed, "") if text.is_empty() => " emptied".into(),
            (_, "") => String::new(),
            _ => format!(" {}", self.plain(detail, TEXT_BYTES)),
        };
        let room = if detail.is_empty() { TEXT_BYTES } else { TEXT_BYTES / 2 };
        format!("{sign} {who}{}{what}", self.quoted(text, room))
    }

    fn unreached(&self, destination: &str) -> String {
        let place = if destination.is_empty() { "another page".into() } else { self.url(destination) };
        match self.is_connected {
            true => {
                format!("still pending: a navigation to {place} (slow, a download, or held by a prompt to leave)")
            }
            false if destination.is_empty() => {
                "the page went away (closed, or left for one that is still loading or lacks Tabwire's script)".into()
            }
            false => format!("left for {place}, which has not connected (still loading, or without Tabwire's script)"),
        }
    }

    fn list(&self, heading: &str, items: &[String]) -> Option<String> {
        let mut shown: Vec<_> = items.iter().take(MAX_PENDING).map(|item| self.plain(item, URL_BYTES)).collect();
        shown.dedup();
        let rest = if items.len() > MAX_PENDING { " and more" } else { "" };
        (!shown.is_empty()).then(|| format!("{heading}: {}{rest}", shown.join(", ")))
    }
}
