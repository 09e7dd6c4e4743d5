//! What dev servers' clients and frameworks' dev tools request. The page script reads the same list.

use std::sync::LazyLock;

static PATH_PARTS: LazyLock<Vec<&str>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../dev-tool-paths.json")).expect("a list of strings"));

/// Whether a request for this path is no part of the app.
pub fn is_dev_tool_path(path: &str) -> bool {
    PATH_PARTS.iter().any(|part| path.contains(part))
}
