//! Components, rules and state, as the lines of a reply.

use std::fmt::Write;

use serde_json::{Value, json};
use tabwire_protocol::wire::source::{Component, Declaration, Explanation, Owner, StateReport, Styled, Winner};
use tabwire_redact::{
    Redactor,
    text::{cut, one_line, quote},
};
use tabwire_sources::{ElementSource, Lookup};

use super::place;

const MAX_DECLARATIONS: usize = 60;
const MAX_STATE_SEARCHED: usize = 40;
const CHANGES_SHOWN: usize = 3;
const MEMOS_SHOWN: usize = 2;
const NAME_BYTES: usize = 80;
const PROPS_BYTES: usize = 400;
const STATE_BYTES: usize = 160;

pub struct SourceLines<'a> {
    pub lookup: &'a mut Lookup,
    pub redactor: &'a Redactor,
}

impl SourceLines<'_> {
    pub async fn explanation(&mut self, Explanation { owners, styled, unreadable }: &Explanation) -> Vec<String> {
        let mut lines = Vec::new();
        let origin = self.lookup.element(owners).await;
        if let Some(ElementSource { place, made_by, component, owners }) = &origin {
            let lead = made_by.as_ref().map_or("source".into(), |maker| format!("made by {}, used at", name(maker)));
            lines.push(format!("{lead} {}", place::with_text(place)));
            lines.extend(component.as_ref().map(|component| self.component(component)));
            let owners: Vec<_> =
                owners.iter().map(|(owner, at)| format!("{} {}", name(owner), place::short(at))).collect();
            lines.extend((!owners.is_empty()).then(|| format!("rendered by {}", owners.join(" < "))));
        } else if let Some(Owner { site: None, component: Some(component) }) = owners.first()
            && owners.iter().all(|owner| owner.site.is_none())
        {
            // The framework knows no file.
            lines.push(self.component(component));
        }
        for Styled { heading, owners, declarations } in styled.iter().take(8) {
            let indent = if heading.is_some() { "  " } else { "" };
            let mut rules = Vec::new();
            for declaration in declarations.iter().take(MAX_DECLARATIONS) {
                rules.push(format!("{indent}{}", self.declaration(declaration).await));
            }
            let written = self.lookup.element(&owners[..]).await.map(|origin| place::with_text(&origin.place));
            if let Some(heading) = heading.as_ref().filter(|_| written.is_some() || !rules.is_empty()) {
                let written = written.map(|place| format!(", from {place}")).unwrap_or_default();
                lines.push(format!("{}{written}", one_line(&cut(heading, 200))));
            }
            lines.extend(rules);
        }
        if *unreadable > 0 {
            lines.push(format!("Stylesheets of other origins cannot be read, and may override these: {unreadable}."));
        }
        lines
    }

    fn component(&self, Component { name: own, props, state }: &Component) -> String {
        let mut line = format!("component {}", name(own));
        for (label, value) in [("props", props), ("state", state)] {
            if let Some(value) = value.as_ref().filter(|value| **value != json!({}) && **value != json!([])) {
                let _ = write!(line, " {label} {}", self.value("", value, PROPS_BYTES));
            }
        }
        line
    }

    async fn declaration(&mut self, Declaration { property, value, from, winner }: &Declaration) -> String {
        let source = match winner {
            Winner::Inline => "its style attribute".to_owned(),
            Winner::Animation => "an animation".to_owned(),
            Winner::Default => "no rule of the page".to_owned(),
            Winner::Rule(rule) => {
                let selector = quote(&rule.selectors.join(" "), 120);
                match self.lookup.rule(rule, value).await {
                    Some(place) => format!("{selector} {}", place::short(&place)),
                    None => format!("{selector}, a generated rule: change the element's classes"),
                }
            }
        };
        let inherited = from.as_ref().map(|from| format!(", inherited from {}", name(from))).unwrap_or_default();
        format!("{}: {} set by {source}{inherited}", name(property), one_line(&self.redactor.cut(value, 120)))
    }

    pub async fn state(&mut self, report: &StateReport, is_unseen: bool) -> Vec<String> {
        let crashed = report.crashed.as_ref().map(|component| format!("crashed {}", self.component(component)));
        crashed.into_iter().chain(self.changed_state(report, is_unseen).await).collect()
    }

    /// The app's memos that stayed as they were although what they read changed, with the app's state that changed.
    /// Without such a memo, the state is told only if it `is_unseen` on the page.
    async fn changed_state(
        &mut self,
        StateReport { changes, memos, .. }: &StateReport,
        is_unseen: bool,
    ) -> Vec<String> {
        let mut own_memos = Vec::new();
        for memo in memos.iter().take(MAX_STATE_SEARCHED) {
            own_memos.extend(self.lookup.site(&memo.site).await.map(|place| (memo, place)));
        }
        if own_memos.is_empty() && !is_unseen {
            return Vec::new();
        }
        let (mut lines, mut changed) = (Vec::new(), Vec::new());
        for change in changes.iter().take(MAX_STATE_SEARCHED) {
            let place = match &change.site {
                Some(site) => Some(self.lookup.site(site).await),
                None => None,
            };
            let place = match place {
                Some(None) => continue,
                place => place.flatten(),
            };
            let declared = place.as_ref().and_then(|place| variable_in(place.text.as_deref()?));
            let variable = change.name.as_deref().or(declared).unwrap_or("state");
            let [before, after] = [&change.before, &change.after].map(|value| self.value(variable, value, STATE_BYTES));
            let at = place.as_ref().map(|place| format!("  {}", place::short(place))).unwrap_or_default();
            lines.push(format!("state {}.{} {before} → {after}{at}", name(&change.component), name(variable)));
            changed.push((&change.component, variable.to_owned()));
            if lines.len() == CHANGES_SHOWN {
                break;
            }
        }
        let stale = own_memos.iter().filter_map(|(memo, place)| {
            let own_state = changed.iter().filter(|(component, _)| **component == memo.component).map(|(_, name)| name);
            let read = own_state.chain(&memo.props).find(|name| memo.reads.contains(name))?;
            Some(format!("useMemo reads {} but did not run again  {}", name(read), place::with_text(place)))
        });
        let mut stale: Vec<_> = stale.collect();
        stale.dedup();
        if stale.is_empty() && !is_unseen {
            return Vec::new();
        }
        // One may still read the state through another variable.
        if stale.is_empty() && !lines.is_empty() {
            stale.extend(
                own_memos.iter().map(|(_, place)| format!("useMemo did not run again  {}", place::with_text(place))),
            );
        }
        lines.into_iter().chain(stale.into_iter().take(MEMOS_SHOWN)).collect()
    }

    /// Redacted by its name too, and only then cut.
    fn value(&self, name: &str, value: &Value, limit: usize) -> String {
        let mut named = json!({ name: value });
        self.redactor.value(&mut named);
        let value = named.as_object().and_then(|named| named.values().next()).unwrap_or(&Value::Null);
        one_line(&cut(&value.to_string(), limit)).into_owned()
    }
}

fn name(text: &str) -> String {
    one_line(&cut(text, NAME_BYTES)).into_owned()
}

/// The first variable that a line declares.
fn variable_in(line: &str) -> Option<&str> {
    let mut words =
        line.split(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '$')).filter(|it| !it.is_empty());
    words.find(|word| matches!(*word, "const" | "let" | "var")).and(words.next())
}
