//! One spelling for a selector, whether it is as written, as a bundler scoped it or as a browser prints it.

use std::sync::LazyLock;

use regex::Regex;

const MAX_SELECTOR_BYTES: usize = 4000;

/// Each is replaced by its first group.
static SPELLINGS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = [
        r"(?s)/\*.*?\*/()",
        // What Svelte, Vue and Astro add.
        r"(?::where\(\.s(?:velte)?-[0-9a-z_-]+\)|\.svelte-[0-9a-z]+|\[data-(?:v|astro-cid)-[0-9a-z]+\])()",
        r":(?:global|deep)\(([^()]*)\)",
        // A class of a CSS module, as Vite renames it.
        r"(\.)_(?<name>[0-9a-z_-]+?)_[0-9a-z]{5}_[0-9]+",
        r" *([>+~,=]) *",
        r"\*([.:#\[])",
        r":(:)",
    ];
    patterns.iter().map(|pattern| Regex::new(pattern).unwrap()).collect()
});

/// The selector of a rule inside one with selector `outer`, which is empty at the top of a sheet.
pub(crate) fn nest(outer: &str, selector: &str) -> String {
    let words = selector[..selector.floor_char_boundary(MAX_SELECTOR_BYTES)].split_whitespace().collect::<Vec<_>>();
    let mut inner = words.join(" ").to_lowercase().replace(['"', '\''], "");
    for spelling in &*SPELLINGS {
        inner = spelling.replace_all(&inner, "${1}${name}").trim().to_owned();
    }
    if outer.is_empty() {
        return inner;
    }
    let mut nested = String::new();
    for (outer, inner) in list(outer).flat_map(|outer| list(&inner).map(move |inner| (outer, inner))) {
        if nested.len() + outer.len() * inner.matches('&').count() > MAX_SELECTOR_BYTES {
            break;
        }
        nested += &match inner.chars().next() {
            _ if inner.contains('&') => format!(",{}", inner.replace('&', outer)),
            Some('>' | '+' | '~') => format!(",{outer}{inner}"),
            _ => format!(",{outer} {inner}"),
        };
    }
    nested.trim_start_matches(',').to_owned()
}

/// Whether a piece of a selector that begins with a class's name is as written, or as Next.js renames it.
pub(crate) fn may_become(written: &str, served: &str) -> bool {
    let [(name, rest), (renamed, served_rest)] = [written, served].map(|piece| {
        piece.split_at(piece.find(|it: char| !it.is_alphanumeric() && !matches!(it, '-' | '_')).unwrap_or(piece.len()))
    });
    rest == served_rest && (name == renamed || renamed.contains(&format!("_{name}__")))
}

fn list(selectors: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    selectors.split(move |character| {
        depth += i32::from(matches!(character, '(' | '[')) - i32::from(matches!(character, ')' | ']'));
        character == ',' && depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn served_and_written_selectors_agree() {
        for (served, written) in [
            ("._top_bar_1x2yz_14 > a", ".top_bar>A"),
            (".title[data-v-7a7a37b1]::before", ".title:before"),
            (".list.svelte-1n46o8q li:where(.svelte-1n46o8q) b", ".list li :global(b)"),
            (r#"[type="text"], ::after"#, "[type=text], /* both */\n*::after"),
        ] {
            assert_eq!(nest("", served), nest("", written));
        }
        assert_eq!(nest(":is(a,b)", "& > i, u"), ":is(a,b)>i,:is(a,b) u");
    }
}
