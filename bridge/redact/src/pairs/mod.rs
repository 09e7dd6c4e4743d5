//! Finds secrets by their names: `"password":"…"`, `?token=…`, `API_KEY=…`, `--password …`, `<password>…`.

mod unquoted;

use std::sync::LazyLock;

use regex::Regex;

use super::{
    finding::Finding,
    headers::find_in_value,
    marks,
    names::{self, Name},
    prose,
    scan_budget::ScanBudget,
    syntax::{leading_quote, quoted_length},
    values::{Place, judge},
};

/// From the keyword in a name to where its value starts.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    let keywords = names::keywords();
    let pattern = format!(
        r#"(?ix-u) (?:{keywords}) [\w-]* (?: \] | %5D )?
        (?: (?: \\*["'] )? (?: ,\s* | :\x20?\{{\s* | \s+ ) (?: \\*["'] )? value )?  # name="password" value=…
        (?: (?: \\*["'] | &quot; ) \]? )?
        (?: [\x20\t]* (?: => | := | [:=] ) [\x20\t]* | %3D | \r\n\r\n | > )   # a blank line in a multipart body
      | (?: pass (?: w(?:or)?d | phrase )? | pwd | secret | token | key | auth (?: orization )? | pin | otp )
        (?: \x20+ (?: is:?\x20 | (?: \| | (?u:│) ) \x20+ )? | \t+ | \\*["'],\x20? | :?</\w+>\s*<\w+(?:[\x20-;=?-~]*)?> )"#
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

/// `place` is that of a value which nothing marks as a setting or a part of a URL.
pub(super) fn find<'a>(text: &'a str, place: Place, findings: &mut Vec<Finding<'a>>) {
    let (mut at, budget) = (0, &ScanBudget::new(text));
    while let Some(named) = NAMED.find_at(text, at) {
        at = named.end();
        let separator = named.as_str().trim_start_matches(is_name_letter);
        let end = named.end() - separator.len();
        let separator = separator.trim_start_matches(']').trim_start_matches("%5D");
        let start = name_start(text, named.start());
        if marks::starts_with_mark(&text[at..]) {
            continue;
        }
        if let Some(name) = names::classify(qualified_name(text, start, end)) {
            let (before, written, quote) = (&text[..start], &text[start..end], leading_quote(separator));
            let pair = Pair { text, name, written, before, quote, separator, value_at: at, place, budget };
            at = pair.find(findings).unwrap_or(at);
        }
    }
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-')
}

/// The tail of an escape such as `\n` or `%26` is no part of the name.
fn name_start(text: &str, keyword_at: usize) -> usize {
    let start = text[..keyword_at].trim_end_matches(is_name_letter).len();
    let escape = match text.as_bytes()[..start] {
        [.., b'\\'] => 1,
        [.., b'%'] => 2,
        _ => 0,
    };
    keyword_at.min(start + escape)
}

/// A name of one word takes the word before it, as in `Secret Key`, `api.key` and `card[number]`.
fn qualified_name(text: &str, start: usize, end: usize) -> &str {
    let is_one_word = text[start..end].bytes().all(|byte| byte.is_ascii_alphabetic());
    match text[..start].strip_suffix([' ', '.', '[']) {
        Some(before) if is_one_word && before.ends_with(|last: char| last.is_ascii_alphabetic()) => {
            &text[name_start(text, before.len())..end]
        }
        _ => &text[start..end],
    }
}

struct Pair<'a, 'b> {
    text: &'a str,
    name: Name,
    /// The name as the text has it.
    written: &'a str,
    before: &'a str,
    /// The quote that closes the name, with its backslashes.
    quote: &'a str,
    /// All between the name and the value.
    separator: &'a str,
    value_at: usize,
    place: Place,
    budget: &'b ScanBudget,
}

impl<'a> Pair<'a, '_> {
    /// Returns where the search goes on, if that is past the value's start.
    fn find(&self, findings: &mut Vec<Finding<'a>>) -> Option<usize> {
        let rest = &self.text[self.value_at..];
        let is_conditional = self.before.strip_suffix(self.quote).is_some_and(|before| before.ends_with("? "));
        let is_quoted_whole = self.before_dotted_name().ends_with(['"', '\'']);
        let is_label = self.separator.contains("value") && !self.quote.is_empty() && !is_quoted_whole;
        let is_syntax_error = self.before.ends_with("nexpected ");
        if is_conditional || is_label || is_syntax_error || rest.starts_with('=') {
            return None;
        }
        let found = findings.len();
        let link = self.separator.trim_end();
        if self.opens_element() || link.ends_with('>') && !link.ends_with("=>") {
            self.find_in_element(findings);
        } else if self.separator.ends_with('\n') {
            let length = rest.find('\r').filter(|_| self.before.ends_with("name=\""))?;
            find_in_value(self.text, self.value_at..self.value_at + length, (self.name, Place::Url), findings);
        } else if link.is_empty()
            || link.ends_with(',')
            || link.ends_with(['|', '│'])
            || link.trim_start().starts_with("is")
        {
            self.find_following(findings);
        } else if rest.starts_with('[') && !self.quote.is_empty() {
            self.find_in_list(findings);
        } else if leading_quote(rest).is_empty() {
            self.find_unquoted(findings);
        } else {
            let is_setting = self.separator == "=" && (self.is_flag() || names::is_variable(self.written));
            self.find_quoted(self.value_at, if is_setting { Place::Setting } else { self.place }, findings);
        }
        findings[found..].last().map(|finding| finding.span.end)
    }

    /// What comes before all of a name such as `spring.datasource.password`.
    fn before_dotted_name(&self) -> &'a str {
        let start = self.before.floor_char_boundary(self.before.len().saturating_sub(200));
        &self.before
            [..start + self.before[start..].trim_end_matches(|letter| is_name_letter(letter) || letter == '.').len()]
    }

    fn is_flag(&self) -> bool {
        self.written.starts_with('-')
    }

    /// `<password>` or `<wsse:Password Type="…">`.
    fn opens_element(&self) -> bool {
        let before = self.before.strip_suffix(':').map_or(self.before, |it| it.trim_end_matches(is_name_letter));
        before.ends_with('<') && self.separator.starts_with(['>', ' '])
    }

    /// The text of the element that has the name, or that follows the one with the name.
    fn find_in_element(&self, findings: &mut Vec<Finding<'a>>) {
        let mut rest = self.budget.limit(&self.text[self.value_at..]);
        let end = self.value_at + rest.len();
        if !self.separator.ends_with('>') {
            let length = rest.find(['>', '<']).map_or(rest.len(), |at| at + 1);
            self.budget.spend(length);
            rest = &rest[length..];
        }
        let rest = rest.trim_start();
        let (rest, closer) = rest.strip_prefix("<![CDATA[").map_or((rest, "<"), |data| (data, "]]>"));
        let length = rest.find(closer);
        self.budget.spend(length.unwrap_or(rest.len()));
        let Some(length) = length.filter(|&length| closer != "<" || rest[length..].starts_with("</")) else { return };
        let attribute = self.before.strip_suffix(self.quote).unwrap_or_default();
        let is_named = self.opens_element() || ["name=", "key=", "<key>"].iter().any(|it| attribute.ends_with(it));
        let (start, place) = (end - rest.len(), if is_named { self.place } else { Place::Nearby });
        find_in_value(self.text, start..start + rest[..length].trim_end().len(), (self.name, place), findings);
    }

    /// With no sign between name and value: `--password x`, `PASSWORD 'x'`, `("token", "x")`, `the key is x`, a table's row.
    fn find_following(&self, findings: &mut Vec<Finding<'a>>) {
        let rest = &self.text[self.value_at..];
        let is_quoted = !leading_quote(rest).is_empty();
        let is_first_argument = self.before.strip_suffix(self.quote).is_some_and(|it| it.ends_with(['(', '[']));
        if !self.quote.is_empty() && !(is_quoted && (is_first_argument || self.is_flag())) {
            return;
        }
        let is_setting = self.is_flag() && !rest.trim_start_matches(['"', '\'']).starts_with('-');
        let place = match (is_setting, is_quoted && names::is_variable(self.written)) {
            (true, _) => Place::Setting,
            (_, true) => Place::Data,
            _ => Place::Nearby,
        };
        if is_quoted {
            self.find_quoted(self.value_at, place, findings);
        } else {
            self.find_next_word(place, findings);
        }
    }

    /// Words in a list are validation messages: nobody has a list of passwords.
    fn find_in_list(&self, findings: &mut Vec<Finding<'a>>) {
        let (found, mut end) = (findings.len(), self.value_at);
        while let Some(item) = self.text[end..].strip_prefix(['[', ',']).map(str::trim_start)
            && let Some(item_end) = self.find_quoted(self.text.len() - item.len(), self.place, findings)
        {
            end = item_end;
        }
        if self.place == Place::Data {
            findings.extract_if(found.., |finding| prose::is_message(&finding.secret)).for_each(drop);
        }
    }

    /// Returns the end of the string that starts at `at`, if there is a whole one.
    fn find_quoted(&self, at: usize, place: Place, findings: &mut Vec<Finding<'a>>) -> Option<usize> {
        let quote = leading_quote(&self.text[at..]);
        let start = at + quote.len();
        let rest = self.budget.limit(&self.text[start..]);
        // In `log("token:", x)` the quote closes the string that the name is in.
        let closes = quote != self.quote && rest.starts_with([',', ':', ']', '}'])
            || self.quote.is_empty() && rest.starts_with([' ', ';', '+', ')', '>', '\n', '\\']);
        let is_unmatched = quote != self.quote && !self.before.ends_with(self.quote);
        if quote.is_empty() || closes || is_unmatched {
            return None;
        }
        let (found, end) = (findings.len(), start + quoted_length(rest, quote));
        self.budget.spend(end - start);
        let depth = quote.len().ilog2() + 1;
        let is_header = matches!(self.name, Name::Authorization | Name::Cookie | Name::SetCookie);
        match unescaped(&self.text[start..end], depth).filter(|_| !is_header) {
            Some(plain) => findings.extend(judge(self.name, &plain, place).map(|verdict| Finding {
                span: start..end,
                verdict,
                secret: plain.into(),
                quote: "",
            })),
            None => find_in_value(self.text, start..end, (self.name, place), findings),
        }
        for finding in findings[found..].iter_mut().filter(|_| is_header) {
            if let Some(plain) = unescaped(&finding.secret, depth) {
                finding.secret = plain.into();
            }
        }
        self.text[end..].starts_with(quote).then_some(end + quote.len())
    }
}

/// Undoes the escapes of up to `depth` enclosing JSON strings, if there are any.
fn unescaped(written: &str, depth: u32) -> Option<String> {
    if depth == 0 || !written.contains('\\') {
        return None;
    }
    let plain: String = serde_json::from_str(&format!("\"{written}\"")).ok()?;
    unescaped(&plain, depth - 1).or(Some(plain))
}
