//! Recognises a library that was copied into a project's static files, and so has no `node_modules` in its path.

use std::sync::LazyLock;

use regex::Regex;

/// An app's own file may be named after the library that it sets up, such as `bootstrap.js`, but is far smaller.
const SMALLEST_LIBRARY_BYTES: usize = 12_000;
/// Only a minifier writes lines this long on average.
const MINIFIED_LINE_BYTES: usize = 500;
const BANNER_BYTES: usize = 600;

static WELL_KNOWN: LazyLock<Regex> = LazyLock::new(|| {
    let names = "alpine(js)?|angular|axios|bootstrap|chart|d3|datastar|htmx|_?hyperscript|jquery|knockout|leaflet|livewire|lodash|\
        moment|petite-vue|phoenix(_live_view)?|popper|preact|rails-ujs|react(-dom)?|stimulus|turbo(links)?|underscore|unpoly|vue";
    Regex::new(&format!(r"(?i)(^|/)({names})([-.@][^/]*)?\.m?js$")).expect("valid")
});
static VENDOR_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("(?i)(^|/)(vendor(s|ed)?|third[-_]?party|bower_components|webjars)/").expect("valid"));
/// A comment that opens the file, with a version and a licence or copyright.
static BANNER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?is)\A\s*(/\*|//).*(\bv?\d+\.\d+\.\d+.*(licen[sc]e|copyright|\(c\))|(licen[sc]e|copyright|\(c\)).*\bv\d+\.\d+)")
        .expect("valid")
});

/// A script with a map may be the app's own bundle, which is minified and carries its libraries' banners.
pub(crate) fn is_vendored(path: &str, text: &str, has_map: bool) -> bool {
    let is_large = text.len() >= SMALLEST_LIBRARY_BYTES;
    let is_minified = text.len() > MINIFIED_LINE_BYTES * text.lines().count();
    if has_map {
        return is_minified && is_large && (WELL_KNOWN.is_match(path) || VENDOR_FOLDER.is_match(path));
    }
    let is_named_so = WELL_KNOWN.is_match(path) || VENDOR_FOLDER.is_match(path);
    let has_banner = BANNER.is_match(&text[..text.floor_char_boundary(BANNER_BYTES)]);
    (is_minified && (is_named_so || path.ends_with(".min.js"))) || (is_large && (is_named_so || has_banner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_a_library_is_told_from_the_apps_own_files() {
        let (small, large, minified) = ("run();\n".repeat(20), "run();\n".repeat(3000), "run();".repeat(3000));
        let licensed = format!("/*! Widgets v2.1.0 | MIT License */\n{large}");
        for (path, text, has_map, expected) in [
            ("static/htmx.js", &large, false, true),
            ("static/js/htmx-2.0.4.min.js", &minified, false, true),
            ("static/widgets.min.js", &minified, false, true),
            ("static/widgets.js", &licensed, false, true),
            ("static/vendor/widgets/main.js", &large, false, true),
            ("static/bootstrap.bundle.min.js", &minified, true, true),
            ("static/app.js", &large, false, false),
            ("js/bootstrap.js", &small, false, false),
            ("static/vendor/orders.js", &small, false, false),
            ("static/app.min.js", &minified, true, false),
            ("src/vendor/chart.js", &large, true, false),
            ("static/main.js", &licensed, true, false),
        ] {
            assert_eq!(is_vendored(path, text, has_map), expected, "{path}");
        }
    }
}
