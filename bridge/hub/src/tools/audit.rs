use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, to_value};
use tabwire_protocol::wire::audit::{AuditCommand, AuditKind, AuditReport, PlacedIssue};
use tabwire_redact::text::cut;
use tabwire_sources::Lookup;

use super::{
    context::Call,
    definition::{Definition, Tool},
    format::{
        paging::{Order, Paging, count_fitting},
        place,
    },
    info::Effect,
    reply::{BODY_LIMIT, Reply},
};

/// The first reply is a survey; whoever asks for the rest wants it in few calls.
const FIRST_ISSUES: usize = 40;
const LATER_ISSUES: usize = 150;
/// The rest of the first block is for the other fields, and for marks that are longer than their secrets.
const ISSUE_BYTES: usize = BODY_LIMIT - 5000;
/// More than Tabwire and axe-core have together.
const MAX_RULES: usize = 150;
/// axe-core takes tens of seconds on the largest pages.
const AXE_TIME: Duration = Duration::from_secs(40);

pub fn tools() -> Vec<Definition> {
    vec![Definition::of::<Audit>()]
}

#[derive(Deserialize, JsonSchema)]
struct Audit {
    kind: AuditKind,
}

impl Tool for Audit {
    const NAME: &str = "audit";
    const DESCRIPTION: &str = "Check the page. Issues come by rule, with selector, fix and source line. accessibility includes axe-core; performance gives web vitals and the slowest resources.";
    const EFFECT: Effect = Effect::Reads;
    const PAGED: bool = true;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        let (tab, offset) = (call.tab().await?, call.offset);
        let command =
            AuditCommand { kind: self.kind, offset, limit: if offset == 0 { FIRST_ISSUES } else { LATER_ISSUES } };
        let AuditReport { mut fields, rules, mut issues, gaps } = match self.kind {
            AuditKind::Accessibility => call.ask_slow(&tab, &command, AXE_TIME).await?,
            _ => call.read(&tab, &command).await?,
        };
        let sizes = issues.iter().map(|placed| serde_json::to_string(&placed.issue).map_or(0, |json| json.len() + 1));
        issues.truncate(count_fitting(sizes, ISSUE_BYTES));
        issues.sort_by_key(|placed| rules.iter().position(|(rule, _)| *rule == placed.issue.r#type));
        if let Some(listed) = fields.get_mut("issues") {
            *listed = to_value(issues.iter().map(|placed| &placed.issue).collect::<Vec<_>>())?;
        }

        let mut lookup = call.lookup(&tab);
        let mut tally = Vec::new();
        for (rule, count) in rules.iter().take(MAX_RULES) {
            let places = places_of(rule, &issues, &mut lookup).await;
            let at = if places.is_empty() { String::new() } else { format!("  {}", places.join(", ")) };
            tally.push(format!("{} ×{count}{at}", cut(rule, 60)));
        }
        let gaps = gaps.iter().map(|gap| format!("Not checked: {}", call.redactor().quote(gap, 400)));
        let reply = Reply::json(Value::Object(fields)).notes(gaps).notes(tally);
        let total = rules.iter().fold(0, |sum: usize, (_, count)| sum.saturating_add(*count));
        Ok(reply.left_out(Paging { offset, shown: issues.len(), total, unit: "issues" }.notice(Order::Ranked)))
    }
}

/// The lines that write a rule's listed elements, each once: a whole list of findings is often one line to mend.
async fn places_of(rule: &str, issues: &[PlacedIssue], lookup: &mut Lookup) -> Vec<String> {
    let mut places = Vec::new();
    for placed in issues.iter().filter(|placed| placed.issue.r#type == rule) {
        let place = lookup.element(&placed.owners).await.map(|origin| place::short(&origin.place));
        places.extend(place.filter(|place| !places.contains(place)));
    }
    places
}
