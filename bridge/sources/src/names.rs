//! The many ways in which bundlers name a file, and which of those files are not the app's own.

use percent_encoding::percent_decode_str;
use url::Url;

const MAX_NAME_BYTES: usize = 500;

const LIBRARY_MARKS: [&str; 13] = [
    "node_modules",
    "/@vite/",
    "/@react-refresh",
    "/@id/",
    "_next_dist_",
    "/_next/static/chunks/turbopack-",
    "/_next/static/chunks/webpack.js",
    "[turbopack]",
    "%5Bturbopack%5D",
    "webpack/bootstrap",
    "webpack/runtime/",
    "webpack/startup",
    "-extension://",
];

/// Takes a script's URL, or the name of a source in its map.
pub(crate) fn is_library(name: &str) -> bool {
    is_own(name) || LIBRARY_MARKS.iter().any(|mark| name.contains(mark))
}

/// The page script, and the modules that it loads. A project's folder may have the same name.
pub(crate) fn is_own(url: &str) -> bool {
    let is_module = |(folder, file): (&str, &str)| folder.matches('/').count() <= 3 && !file.contains('/');
    url.starts_with("http") && (url.ends_with("/tabwire.js") || url.rsplit_once("/tabwire/").is_some_and(is_module))
}

/// A path with forward slashes: absolute where the name tells, else as much of its end as is known.
pub(crate) fn path_of(name: &str, base: Option<&Url>) -> String {
    let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].replace('\\', "/");
    let is_absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
    let url = if is_absolute { None } else { Url::options().base_url(base).parse(&name).ok() };
    let path = match &url {
        Some(url) => percent_decode_str(url.path()).decode_utf8_lossy().into_owned(),
        None => name.split('?').next().unwrap_or_default().to_owned(),
    };
    let path = match (url.as_ref().map(Url::scheme), path.strip_prefix("/@fs")) {
        (_, Some(absolute)) => absolute,
        (None | Some("file"), _) => &path,
        // Next.js names a webpack layer first.
        (Some("webpack-internal"), _) if path.starts_with("/(") => path.split_once(")/").map_or("", |(_, rest)| rest),
        _ => path.trim_start_matches('/'),
    };
    let path = path.strip_prefix('/').filter(|rest| rest.get(1..3) == Some(":/")).unwrap_or(path);
    let path = path.trim_start_matches("[project]/").trim_start_matches("./");
    path.chars()
        .map(|it| if it.is_control() || matches!(it, '\u{2028}' | '\u{2029}') { '\u{fffd}' } else { it })
        .collect()
}

/// Whether a URL names a module that webpack or Turbopack evaluated, and not a script on the server.
pub(crate) fn is_replaceable(url: &str) -> bool {
    url.starts_with("webpack") || (url.contains("/_next/static/") && url.contains("?id="))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_paths() {
        let base = Url::parse("http://localhost:5173/src/shop/Cart.jsx?t=5").unwrap();
        for (name, path) in [
            ("Cart.jsx", "src/shop/Cart.jsx"),
            ("../a b.ts", "src/a b.ts"),
            ("http://localhost:5173/@fs/home/me/lib/a.ts?t=1", "/home/me/lib/a.ts"),
            ("/home/me/App.vue?vue&type=style", "/home/me/App.vue"),
            ("file:///C:/my%20app/a.ts", "C:/my app/a.ts"),
            ("C:\\app\\a.ts", "C:/app/a.ts"),
            ("webpack://shop/./src/a.js?1f2e", "src/a.js"),
            ("webpack-internal:///(app-pages-browser)/./app/(shop)/page.jsx", "app/(shop)/page.jsx"),
            ("turbopack:///[project]/app/page.jsx", "app/page.jsx"),
            ("/a\nno errors logged", "/a\u{fffd}no errors logged"),
        ] {
            assert_eq!(path_of(name, Some(&base)), path);
        }
    }
}
