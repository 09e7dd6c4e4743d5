//! The report's lines on what the page saw: dialogs, navigation, changes, and what is still to come.

use tabwire_protocol::wire::{
    acting::{Change, ChangeKind, Dialog, Effects},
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
    more_changes: usize,
    pending: Vec<String>,
    deferred: Vec<String>,
    /// Where a navigation was going that has not arrived; empty when that is unknown.
    pub unreached: Option<String>,
    navigated: bool,
    /// Changes are not watched during a wait, so none can be ruled out after one.
    has_gap: bool,
    pub touched: bool,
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
        (self.pending, self.deferred) = Default::default();
        self.has_gap = true;
    }

    fn add_navigation(&mut self, url: String, title: String) {
        self.navigated = true;
        self.observations.push(Observation::Navigation { url, title });
    }

    pub fn add_effects(&mut self, effects: Effects) {
        self.observations.extend(effects.dialogs.into_iter().map(Observation::Dialog));
        match (effects.url, effects.title) {
            (Some(url), title) => self.add_navigation(url, title.unwrap_or_default()),
            (None, title) => self.observations.extend(title.map(Observation::Title)),
        }
        let earlier = self.observations.len();
        let changes: Vec<_> = effects.changes.into_iter().filter(|change| self.supersede(change, earlier)).collect();
        self.observations.extend(changes.into_iter().map(Observation::Change));
        self.observations.extend(effects.notes.into_iter().map(Observation::Line));
        if let Some(state) = effects.state {
            self.state = state;
        }
        self.more_changes += effects.more_changes as usize;
        (self.pending, self.deferred) = (effects.pending, effects.deferred);
    }

    /// Drops the change of an earlier step that `change` undoes or overtakes. False if `change` then tells nothing.
    fn supersede(&mut self, change: &Change, among: usize) -> bool {
        let aspect = |change: &Change| change.detail.split(['=', ' ']).next().map(str::to_owned);
        let is_superseded = |earlier: &Change| {
            let is_same_element = earlier.subject == change.subject
                && earlier.count == change.count
                && (earlier.text == change.text || earlier.subject.contains('#'));
            match (earlier.kind, change.kind) {
                (ChangeKind::Added, ChangeKind::Removed) => is_same_element,
                (ChangeKind::Changed, ChangeKind::Changed) => is_same_element && aspect(earlier) == aspect(change),
                (earlier, later) => earlier == ChangeKind::Focused && later == earlier,
            }
        };
        let mut earlier = self.observations.iter().take(among);
        let index = earlier.position(|it| matches!(it, Observation::Change(earlier) if is_superseded(earlier)));
        index.map(|index| self.observations.remove(index)).is_none() || change.kind != ChangeKind::Removed
    }

    fn changes(&self) -> usize {
        self.observations.iter().filter(|it| matches!(it, Observation::Change(_) | Observation::Title(_))).count()
    }

    /// Whether the page looks as it did, but for the fields that were written in.
    pub fn is_eventless(&self) -> bool {
        self.changes() + self.more_changes == 0 && !self.has_gap && !self.navigated && self.unreached.is_none()
    }

    pub fn negative(&self) -> Option<String> {
        let otherwise = if self.touched { " else" } else { "" };
        let so_far = if self.pending.is_empty() && self.deferred.is_empty() { "" } else { " yet" };
        self.is_eventless().then(|| format!("nothing{otherwise} changed{so_far}"))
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
        if self.more_changes + too_many > 0 {
            lines.push(format!("{} more changes; snapshot shows the page", self.more_changes + too_many));
        }
        lines.extend(self.unreached.as_ref().map(|destination| writer.unreached(destination)));
        lines.extend(writer.list("still pending", &self.pending));
        if self.is_eventless() {
            lines.extend(writer.list("not waited for", &self.deferred));
        }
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
