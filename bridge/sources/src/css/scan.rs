//! The rules and imports of a stylesheet, each with its line.

use cssparser::{ParseError, Parser, ParserInput, Token};

use super::selectors::nest;

const MAX_DEPTH: usize = 24;
/// Each nested rule repeats the selectors around it, so a small sheet can ask for much memory.
const MAX_BYTES: usize = 32 << 20;

#[derive(Debug)]
pub(crate) enum Item {
    Import(String),
    Rule(WrittenRule),
}

/// Lines and columns count from 0.
#[derive(Clone, Debug)]
pub(crate) struct WrittenRule {
    /// In the form that [`nest`] gives.
    pub selector: String,
    pub line: u32,
    pub column: u32,
    pub declarations: Vec<(String, u32)>,
}

impl WrittenRule {
    pub fn lines_setting(&self, properties: &[String]) -> Vec<u32> {
        self.declarations.iter().filter(|(name, _)| properties.contains(name)).map(|(_, line)| *line).collect()
    }
}

/// In the order of the text. It reads SCSS and Less too, as far as they look like CSS.
pub(crate) fn scan(text: &str) -> Vec<Item> {
    let mut items = Vec::new();
    block(&mut Parser::new(&mut ParserInput::new(&blank_line_comments(text))), "", 0, &mut items, &mut { MAX_BYTES });
    items
}

/// Also blanks what ends a line for CSS alone, and not for editors or source maps.
fn blank_line_comments(text: &str) -> String {
    let blank = |line| if str::trim_start(line).starts_with("//") && !line.contains("*/") { "" } else { line };
    text.lines().map(blank).collect::<Vec<_>>().join("\n").replace(['\r', '\x0c'], " ")
}

/// Returns the block's own declarations. Rules are left out once they have used up `room`.
fn block(
    parser: &mut Parser,
    selector: &str,
    depth: usize,
    items: &mut Vec<Item>,
    room: &mut usize,
) -> Vec<(String, u32)> {
    let mut declarations = Vec::new();
    loop {
        parser.skip_whitespace();
        let (start, location) = (parser.position(), parser.current_source_location());
        let Ok(first) = parser.next().cloned() else { return declarations };
        let mut last = Some(first.clone());
        while !matches!(last, None | Some(Token::Semicolon | Token::CurlyBracketBlock)) {
            last = parser.next().ok().cloned();
        }
        let statement = parser.slice_from(start).trim_end_matches(['{', ';']);
        match (&first, last) {
            (Token::AtKeyword(name), Some(Token::CurlyBracketBlock)) if name.ends_with("keyframes") => {}
            (_, Some(Token::CurlyBracketBlock)) if depth < MAX_DEPTH && *room > 0 => {
                let own =
                    if matches!(first, Token::AtKeyword(_)) { selector.to_owned() } else { nest(selector, statement) };
                *room = room.saturating_sub(own.len() + size_of::<Item>());
                let index = items.len();
                let inner =
                    parser.parse_nested_block(|it| Ok::<_, ParseError<()>>(block(it, &own, depth + 1, items, room)));
                let (line, column) = (location.line, location.column - 1);
                items.insert(
                    index,
                    Item::Rule(WrittenRule { selector: own, line, column, declarations: inner.unwrap_or_default() }),
                );
            }
            (Token::AtKeyword(name), _) if matches!(&**name, "import" | "use" | "forward") => {
                let target = statement.split(['"', '\'']).nth(1).or_else(|| statement.split(['(', ')']).nth(1));
                items.extend(target.map(|target| Item::Import(target.trim().to_owned())));
            }
            (Token::Ident(name), _) if name.starts_with("--") => declarations.push((name.to_string(), location.line)),
            (Token::Ident(name), _) => declarations.push((name.to_lowercase(), location.line)),
            _ => {}
        }
    }
}

/// The content of each `<style>` element, after enough line breaks to keep its lines' numbers.
pub(crate) fn style_blocks(markup: &str) -> impl Iterator<Item = String> {
    let lower = markup.to_ascii_lowercase();
    let starts: Vec<_> = lower.match_indices("<style").map(|(start, _)| start).take(100).collect();
    starts.into_iter().filter_map(move |start| {
        let start = start + lower[start..].find('>')? + 1;
        let end = start + lower[start..].find("</style")?;
        Some("\n".repeat(markup[..start].matches('\n').count()) + &markup[start..end])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_come_with_their_lines() {
        let text =
            "@import url(a.css);\r\n// it's a card\n.card, A > B {\n  COLOR: red; /* } */\n  &__title:hover { top: 0 }
  @media print {\n    content: \";}\";\n  }\n}\n@keyframes in { from { top: 0 } }\n@use 'b' as *;";
        let items = scan(text).into_iter().map(|item| match item {
            Item::Import(target) => target,
            Item::Rule(rule) => format!("{} {} {:?}", rule.selector, rule.line, rule.declarations),
        });
        let expected = [
            "a.css",
            r#".card,a>b 2 [("color", 3)]"#,
            r#".card__title:hover,a>b__title:hover 4 [("top", 4)]"#,
            r#".card,a>b 5 [("content", 6)]"#,
            "b",
        ];
        assert_eq!(items.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn only_a_line_feed_starts_a_line() {
        assert!(matches!(&scan("\x0c\r\r\na {}")[..], [Item::Rule(rule)] if rule.line == 1));
    }

    #[test]
    fn nesting_cannot_fill_the_memory() {
        let rules = scan(&format!("{} {{ {} }}", "a".repeat(4000), "@a {}".repeat(20_000))).len();
        assert!((8000..=MAX_BYTES / 4000).contains(&rules), "{rules}");
    }
}
