//! The outline as indented lines. What a page wrote is always in quotes.

use std::fmt::Write;

use serde_json::Value;
use tabwire_protocol::wire::reading::Part;
use tabwire_redact::text::quote;

use super::tree::{Node, Outline, TEXT_BYTES, is_cell};

/// The most that a page sends of a name or a value, at three bytes a character, would not fit a reply.
const VALUE_BYTES: usize = 8000;
const HREF_BYTES: usize = 2000;

struct Line {
    depth: usize,
    text: String,
}

impl Outline {
    /// With `find`, only the lines that have that text in any case, and the lines around and inside those.
    pub fn lines(&self, find: Option<&str>) -> Vec<String> {
        let mut lines = Vec::new();
        add_lines(&self.0, 0, &mut lines);
        let wanted = find.map(|text| wanted_lines(&lines, text));
        let kept = lines.iter().enumerate().filter(|(index, _)| wanted.as_ref().is_none_or(|wanted| wanted[*index]));
        kept.map(|(_, Line { depth, text })| format!("{:depth$}{text}", "")).collect()
    }
}

fn add_lines(nodes: &[Node], depth: usize, lines: &mut Vec<Line>) {
    for node in nodes {
        match node {
            Node::Text(text) => lines.push(Line { depth, text: quote(text, TEXT_BYTES) }),
            Node::Part(part, children) => match on_one_line(part, children) {
                Some(content) => lines.push(Line { depth, text: format!("{}: {content}", head(part)) }),
                None => {
                    lines.push(Line { depth, text: head(part) });
                    add_lines(children, depth + 1, lines);
                }
            },
        }
    }
}

/// What a row, a list item or a part with nothing but a little text holds, if that suits one line.
fn on_one_line(part: &Part, children: &[Node]) -> Option<String> {
    let content = match (&*part.role, children) {
        (_, []) => return None,
        ("row", _) => children.iter().map(cell).collect::<Option<Vec<_>>>()?.join(","),
        ("listitem" | "heading", _) | (_, [Node::Text(_)]) => inline(children)?,
        _ if part.control.is_some() && children.iter().all(|child| child.plain_text().is_some()) => inline(children)?,
        _ => return None,
    };
    (content.len() <= TEXT_BYTES).then_some(content)
}

fn cell(node: &Node) -> Option<String> {
    match node {
        Node::Part(part, children) if is_cell(part) && head(part) == part.role => {
            inline(children).map(|content| if content.is_empty() { r#""""#.into() } else { content })
        }
        _ => inline(std::slice::from_ref(node)),
    }
}

/// `None` when one of them is a list or a table, which needs lines of its own.
fn inline(nodes: &[Node]) -> Option<String> {
    let words = nodes.iter().map(|node| match node {
        Node::Text(text) => Some(quote(text, TEXT_BYTES)),
        Node::Part(part, children) if children.is_empty() => Some(head(part)),
        Node::Part(part, _) if matches!(&*part.role, "listitem" | "row") => None,
        Node::Part(part, children) => Some(format!("{} ({})", head(part), inline(children)?)),
    });
    Some(words.collect::<Option<Vec<_>>>()?.join(" "))
}

/// Like `textbox "Email" @e4 required value="ada@example.com"`.
fn head(part: &Part) -> String {
    let filled =
        |text: &Option<String>, max| text.as_deref().filter(|text| !text.is_empty()).map(|text| quote(text, max));
    let mut head = word(&part.role);
    for piece in [filled(&part.name, VALUE_BYTES), part.r#ref.as_deref().map(word)].into_iter().flatten() {
        let _ = write!(head, " {piece}");
    }
    for (name, value) in part.states.iter().flatten() {
        let _ = match (&**name, value) {
            ("expanded", Value::Bool(false)) => write!(head, " collapsed"),
            (_, Value::Bool(false)) => continue,
            (_, Value::Bool(true)) => write!(head, " {}", word(name)),
            (_, Value::String(value)) => write!(head, " {}={}", word(name), word(value)),
            _ => write!(head, " {}={}", word(name), word(&value.to_string())),
        };
    }
    for (name, value) in [("value", filled(&part.value, VALUE_BYTES)), ("href", filled(&part.href, HREF_BYTES))] {
        if let Some(value) = value {
            let _ = write!(head, " {name}={value}");
        }
    }
    head
}

/// Roles and states come from attributes, so anything but a plain word is quoted.
fn word(text: &str) -> String {
    let messages = text.strip_prefix("@e").filter(|number| number.parse::<u64>().is_ok()).unwrap_or(text);
    let is_plain =
        (1..40).contains(&text.len()) && messages.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if is_plain { text.into() } else { quote(text, 40) }
}

fn wanted_lines(lines: &[Line], find: &str) -> Vec<bool> {
    let find = find.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let quoted = quote(&find, usize::MAX);
    let spellings = [&find, &quoted[1..quoted.len() - 1]];
    let mut wanted = vec![false; lines.len()];
    let mut ancestors: Vec<usize> = Vec::new();
    let mut matched_depth = None;
    for (index, Line { depth, text }) in lines.iter().enumerate() {
        ancestors.truncate(*depth);
        ancestors.push(index);
        matched_depth = matched_depth.filter(|matched| matched < depth).or_else(|| {
            let text = text.to_lowercase();
            spellings.iter().any(|spelling| text.contains(spelling)).then_some(*depth)
        });
        if matched_depth.is_some() {
            ancestors.iter().for_each(|&ancestor| wanted[ancestor] = true);
        }
    }
    wanted
}
