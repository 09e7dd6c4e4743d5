//! Finds a tag or a variable in a Vue, Svelte, Angular or Astro template.

use std::sync::LazyLock;

use regex::Regex;
use tabwire_protocol::wire::source::Tag;

/// Comments, scripts and styles match too, so that nothing inside them is taken for a tag. What is never closed runs to
/// the end, or else each later opening would search that far again.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = r"<!--.*?(?:-->|\z)|<script[ \t\r\n>].*?(?:</script>|\z)|<style[ \t\r\n>].*?(?:</style>|\z)";
    let attributes = r#"(?:"[^"]*(?:"|\z)|'[^']*(?:'|\z)|[^"'>])*"#;
    Regex::new(&format!(r"(?s){skipped}|<([A-Za-z][0-9A-Za-z:._-]*)({attributes})(?:>|\z)([^<]*)")).unwrap()
});
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"([^ \t\r\n="'/]+)(?:=(?:"([^"]*)"|'([^']*)'))?"#).unwrap());
static TEMPLATE_URL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"templateUrl: *["'`]([^"'`]+)"#).unwrap());

/// The line, from 0, of the one opening tag that can have made the element.
pub(crate) fn line_of_tag(text: &str, tag: &Tag) -> Option<u32> {
    let fitting = MARKUP.captures_iter(text).filter_map(|found| {
        let name = found.get(1)?;
        let is_named = plain(name.as_str()) == plain(&tag.name) || name.as_str() == "component";
        let words = collapse(&found[3]);
        let is_fixed = !words.contains(['{', '&']) && !words.is_empty();
        let has_text = !is_fixed || tag.text.as_deref().is_none_or(|text| collapse(text) == words);
        (is_named && has_text && fixed_attributes_fit(&found[2], tag)).then(|| (name.start(), found[2].to_owned()))
    });
    let mut fitting: Vec<_> = fitting.collect();
    // A component's root may have its attributes from outside, and so be any of them.
    if fitting.len() > 1 && !tag.root {
        fitting.retain(|(_, attributes)| accounts_for(attributes, tag));
    }
    let [(start, _)] = fitting[..] else { return None };
    Some(line_at(text, start))
}

fn fixed_attributes_fit(attributes: &str, tag: &Tag) -> bool {
    ATTRIBUTE.captures_iter(attributes).all(|found| {
        let (name, value) = (&found[1], found.get(2).or(found.get(3)).map_or("", |value| value.as_str()));
        let is_bound = name.starts_with([':', '@', '#', '.', '[', '(', '*']) || value.contains("{{");
        let is_directive = ["v-", "i18n", "let-", "animate."].iter().any(|prefix| name.starts_with(prefix));
        if is_bound || is_directive || matches!(name, "is" | "style") {
            return true;
        }
        // Angular's attributes are read from the DOM, which has their names in lower case.
        match tag.attributes.get(name).or_else(|| tag.attributes.get(&name.to_lowercase())) {
            Some(Some(held)) if name == "class" => {
                value.split_whitespace().all(|it| held.split_whitespace().any(|own| own == it))
            }
            Some(Some(held)) => held == value || value.contains('&') || tag.root,
            Some(None) => true,
            None => false,
        }
    })
}

/// Whether the tag as written can give the element each attribute and listener that it has.
fn accounts_for(attributes: &str, tag: &Tag) -> bool {
    let names: Vec<_> = ATTRIBUTE.captures_iter(attributes).map(|found| found[1].to_owned()).collect();
    let is_computed = |name: &str| name.contains('[') && !name.starts_with('[');
    let spreads = names.iter().any(|name| matches!(&name[..], "v-bind" | "v-on") || is_computed(name));
    let written = plain(&names.join(" ").replace('@', "on").replace("v-on:", "on"));
    let is_implied = |name: &str| matches!(name, "key" | "ref_for" | "ref_key") || name.contains(':');
    let is_plain = |name: &&String| !is_implied(name) && !name.starts_with("on") || *name == "onClick";
    spreads
        || ["vmodel", "vhtml", "vtext", "click."].iter().any(|directive| written.contains(directive))
        || tag.attributes.keys().filter(is_plain).all(|name| written.contains(&plain(name)))
}

/// Whether a line, from 0, opens a tag of this name, or one whose name is computed.
pub(crate) fn opens_tag(text: &str, line: u32, name: &str) -> bool {
    let opens = |written: &str| [name, "svelte:"].iter().any(|name| written.contains(&format!("<{name}")));
    text.lines().nth(line as usize).is_some_and(opens)
}

/// Where the one opening tag of this name starts that touches a line. Astro gives the line on which a tag ends.
pub(crate) fn line_of_tag_across(text: &str, line: u32, name: &str) -> Option<u32> {
    let mut starts = Vec::new();
    let (mut counted, mut start) = (0, 0);
    for found in MARKUP.captures_iter(text) {
        let Some(tag) = found.get(1).filter(|tag| tag.as_str() == name) else { continue };
        start += line_at(&text[counted..], tag.start() - counted);
        counted = tag.start();
        if (start..=start + line_at(&found[2], found[2].len())).contains(&line) {
            starts.push(start);
        }
    }
    starts.dedup();
    let [start] = starts[..] else { return None };
    Some(start)
}

/// The `templateUrl` of a file's one Angular component.
pub(crate) fn template_url(text: &str) -> Option<&str> {
    let url = TEMPLATE_URL.captures(text)?.get(1)?.as_str();
    (text.matches("@Component(").count() == 1).then_some(url)
}

pub(crate) fn line_of_variable(text: &str, name: &str) -> Option<u32> {
    let name = name.split('.').next()?;
    let declares = |line: &str| {
        let mut words =
            line.split(|it: char| it.is_whitespace() || matches!(it, '=' | ':' | ';')).filter(|it| !it.is_empty());
        matches!(words.next(), Some("const" | "let" | "var")) && words.next() == Some(name)
    };
    let mut lines = text.lines().zip(0..).filter(|(line, _)| declares(line));
    lines.next().filter(|_| lines.next().is_none()).map(|(_, number)| number)
}

fn line_at(text: &str, offset: usize) -> u32 {
    text[..offset].matches('\n').count() as u32
}

/// The same for `MyList` and `my-list`.
fn plain(name: &str) -> String {
    name.replace('-', "").to_lowercase()
}

fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const FILE: &str = r#"<script setup>
const sample = "<b>";
</script>
<template>
  <!-- <b class="old"> -->
  <b class="one big" @click="a > b">{{ name }}</b>
  <b v-if="x">Save</b>
  <b v-else>Cancel</b>
  <user-card :user="user" />
  <hr /><hr />
</template>"#;

    #[test]
    fn only_a_tag_that_alone_fits_gives_a_line() {
        for (tag, line) in [
            (json!({"name": "b", "attributes": {"class": "big one lit", "onClick": null}, "text": "Save"}), Some(5)),
            (json!({"name": "b", "attributes": {"key": null}, "text": "Cancel"}), Some(7)),
            (json!({"name": "UserCard", "attributes": {"user": null}}), Some(8)),
            (json!({"name": "b", "attributes": {"class": "big one"}, "text": "Save", "root": true}), None),
            (json!({"name": "hr", "attributes": {}}), None),
        ] {
            assert_eq!(line_of_tag(FILE, &serde_json::from_value(tag.clone()).unwrap()), line, "{tag}");
        }
    }

    #[test]
    fn what_is_never_closed_is_read_once() {
        let tag = serde_json::from_value(json!({"name": "i", "attributes": {}})).unwrap();
        for unclosed in ["<!--<b>", "<script>", "<style>", "<a'<b>'"] {
            let text = format!("<style-picker />\n<i>{}<i>", unclosed.repeat(20_000));
            assert_eq!(line_of_tag(&text, &tag), Some(1), "{unclosed}");
        }
    }
}
