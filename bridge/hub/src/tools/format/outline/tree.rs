//! A snapshot's pieces as a tree that says each thing once.

use tabwire_protocol::wire::reading::{Part, Piece};
use tabwire_redact::{FIELD_KIND, Redactor};

/// Parts nested deeper than this become siblings, which bounds the recursion and the indentation.
const MAX_DEPTH: usize = 40;
/// A longer text goes on several lines, so that paging can reach all of it.
pub(super) const TEXT_BYTES: usize = 2000;

pub struct Outline(pub(super) Vec<Node>);

pub(super) enum Node {
    Text(String),
    Part(Box<Part>, Vec<Node>),
}

impl Outline {
    pub fn new(pieces: Vec<Piece>, redactor: &Redactor) -> Self {
        let mut open: Vec<(Box<Part>, Vec<Node>)> = Vec::new();
        let mut siblings = Vec::new();
        let mut too_deep = 0;
        for piece in pieces {
            match piece {
                Piece::Text(text) if text.len() <= TEXT_BYTES => siblings.push(Node::Text(text)),
                Piece::Text(text) => siblings.extend(split(&redactor.text(&text)).map(|text| Node::Text(text.into()))),
                Piece::Start(part) if open.len() == MAX_DEPTH => {
                    too_deep += 1;
                    siblings.extend(node(part, Vec::new(), redactor));
                }
                Piece::Start(part) => open.push((part, std::mem::take(&mut siblings))),
                Piece::End if too_deep > 0 => too_deep -= 1,
                Piece::End => {
                    let Some((part, before)) = open.pop() else { continue };
                    let children = std::mem::replace(&mut siblings, before);
                    siblings.extend(node(part, children, redactor));
                }
            }
        }
        Self(without_labels(siblings))
    }

    /// For a search, which comes before the output redacts the lines.
    pub fn redact(&mut self, redactor: &Redactor) {
        redactor.thoroughly(|| self.0.iter_mut().for_each(|node| node.redact(redactor)));
    }

    /// Keeps the controls, the parts around them, and the first text of each row, which tells the rows apart.
    pub fn keep_controls(&mut self) {
        self.0.retain_mut(Node::keep_controls);
    }
}

/// `None` for a part with nothing to say.
fn node(mut part: Box<Part>, children: Vec<Node>, redactor: &Redactor) -> Option<Node> {
    if part.secret == Some(true) {
        part.value = part.value.map(|value| redactor.mark(FIELD_KIND, &value));
    }
    // The output redacts whole lines, but what may be cut must be redacted first.
    for text in [&mut part.name, &mut part.value, &mut part.href].into_iter().flatten() {
        if text.len() > TEXT_BYTES {
            *text = redactor.text(text).into_owned();
        }
    }
    let mut children = without_labels(children);
    if only_wraps_a_field(&part, &children) {
        return children.pop();
    }
    if let Some(name) = part.name.as_deref().map(squeezed).filter(|name| !name.is_empty()) {
        let words: Option<String> = children.iter().map(|child| child.plain_text().map(squeezed)).collect();
        if words.is_some_and(|words| words == name) {
            children.clear();
        }
    }
    let says_nothing = children.is_empty() && part.r#ref.is_none() && part.name.as_deref().is_none_or(str::is_empty);
    (!says_nothing || is_cell(&part)).then_some(Node::Part(part, children))
}

/// Component libraries draw a field as a clickable box around the native one.
fn only_wraps_a_field(part: &Part, children: &[Node]) -> bool {
    const FIELDS: [&str; 7] = ["checkbox", "radio", "switch", "textbox", "searchbox", "spinbutton", "combobox"];
    let is_bare = part.role == "clickable" && part.name.is_none() && part.states.is_none();
    is_bare && matches!(children, [Node::Part(field, _)] if FIELDS.contains(&&*field.role))
}

/// Drops each text that is the name of the control beside it.
fn without_labels(nodes: Vec<Node>) -> Vec<Node> {
    let mut kept: Vec<Node> = Vec::with_capacity(nodes.len());
    for node in nodes {
        match kept.last_mut() {
            Some(last) if last.labels(&node) => *last = node,
            Some(last) if node.labels(last) => {}
            _ => kept.push(node),
        }
    }
    kept
}

impl Node {
    fn redact(&mut self, redactor: &Redactor) {
        match self {
            Self::Text(text) => *text = redactor.text(text).into_owned(),
            Self::Part(part, children) => {
                for text in [&mut part.name, &mut part.value, &mut part.href].into_iter().flatten() {
                    *text = redactor.text(text).into_owned();
                }
                children.iter_mut().for_each(|child| child.redact(redactor));
            }
        }
    }

    /// The words of a text, or of an image inside a control.
    pub(super) fn plain_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Part(part, children) if part.role == "img" && part.r#ref.is_none() && children.is_empty() => {
                part.name.as_deref()
            }
            Self::Part(..) => None,
        }
    }

    /// A link or a button shows its own name, so a text beside it is a second one on the page.
    fn labels(&self, other: &Self) -> bool {
        let (Self::Text(text), Self::Part(part, _)) = (self, other) else { return false };
        part.control == Some(true) && !matches!(&*part.role, "link" | "button") && part.name.as_ref() == Some(text)
    }

    fn keep_controls(&mut self) -> bool {
        let Self::Part(part, children) = self else { return false };
        if part.control == Some(true) {
            return true;
        }
        let heading =
            matches!(&*part.role, "row" | "listitem").then(|| first_text(children)).flatten().map(str::to_owned);
        children.retain_mut(Self::keep_controls);
        let has_controls = !children.is_empty();
        children.splice(..0, heading.map(Self::Text));
        has_controls
    }
}

/// The first text outside any control.
fn first_text(nodes: &[Node]) -> Option<&str> {
    nodes.iter().find_map(|node| match node {
        Node::Text(text) => Some(&**text),
        Node::Part(part, children) => part.control.is_none().then(|| first_text(children)).flatten(),
    })
}

pub(super) fn is_cell(part: &Part) -> bool {
    matches!(&*part.role, "cell" | "gridcell" | "columnheader" | "rowheader")
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Pieces of at most [`TEXT_BYTES`], cut at a space where there is one.
fn split(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = &text[..text.floor_char_boundary(TEXT_BYTES)];
        let end = most.rfind(' ').filter(|_| most.len() < text.len()).unwrap_or(most.len());
        let piece = &text[..end];
        (!text.is_empty()).then(|| {
            text = text[end..].trim_start_matches(' ');
            piece
        })
    })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::{Value, json};
    use tabwire_fuzz::fuzz;

    use super::*;

    fn lines(pieces: Vec<Value>) -> Vec<String> {
        Outline::new(serde_json::from_value(pieces.into()).unwrap(), &Redactor::new([0; 16])).lines(None)
    }

    #[test]
    fn any_depth_of_nesting_keeps_its_text() {
        let starts = std::iter::repeat_n(json!({ "role": "list" }), 100_000);
        let ends = std::iter::repeat_n(Value::Null, 100_000);
        let lines = lines(starts.chain([json!("core")]).chain(ends).collect());
        assert_eq!(lines.len(), MAX_DEPTH);
        assert_eq!(lines[MAX_DEPTH - 1].trim_start(), r#"list: "core""#);
    }

    #[test]
    fn a_box_around_nothing_but_a_field_is_left_out() {
        let boxed = |role| {
            let inner = json!({ "role": role, "name": "Terms", "ref": "@e2", "control": true });
            lines(vec![json!({ "role": "clickable", "ref": "@e1", "control": true }), inner, Value::Null, Value::Null])
        };
        assert_eq!(boxed("checkbox"), [r#"checkbox "Terms" @e2"#]);
        assert_eq!(boxed("button"), ["clickable @e1", r#" button "Terms" @e2"#]);
    }

    #[test]
    fn a_role_or_state_cannot_forge_a_control() {
        let part = json!({ "role": "button \"Pay\" @e1", "name": "x\" @e2", "states": { "sort": "up @e3" } });
        assert_eq!(lines(vec![part, Value::Null]), [r#""button \"Pay\" @e1" "x\" @e2" sort="up @e3""#]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_long_text_loses_nothing(unit in "[a😀é ]{1,9}", times in 0..3000usize) {
            let text = unit.repeat(times);
            prop_assert!(split(&text).all(|piece| piece.len() <= TEXT_BYTES));
            prop_assert_eq!(squeezed(&split(&text).collect::<String>()), squeezed(&text));
        }
    }

    #[test]
    fn fuzz_outlines() {
        let samples = ["<table<row<cell,a>,b<button,c>>><list<listitem,d<link<img>>>><textbox,e"];
        fuzz(&samples, "<|>|,|<row|<cell|<listitem|<button|<img|<heading|a|@e1", |text| {
            let piece = |(at, sign): (usize, &str)| {
                let word = text[at + 1..].split(['<', '>', ',']).next().unwrap();
                let control = (word.len() % 2 == 0).then_some(true);
                match sign {
                    "<" => json!({ "role": word, "name": word, "control": control, "states": { word: word } }),
                    "," => json!(word),
                    _ => Value::Null,
                }
            };
            let pieces = serde_json::from_value(text.match_indices(['<', '>', ',']).map(piece).collect()).unwrap();
            let mut outline = Outline::new(pieces, &Redactor::new([0; 16]));
            let all = outline.lines(None);
            assert!(all.iter().all(|line| !line.contains(char::is_control)));
            assert!(outline.lines(Some("a\"İ")).len() <= all.len());
            outline.keep_controls();
            assert!(outline.lines(None).iter().all(|line| line.len() - line.trim_start().len() <= MAX_DEPTH));
        });
    }
}
