//! The tool reference, as Markdown.

use std::fmt::Write;

use serde_json::Value;

use super::{
    catalog::all,
    info::{Effect, Scope},
};

const INTRODUCTION: &str = "# Tools

<!-- Written by `npm run generate` from the tools' definitions. -->

Every tool works over MCP, and from a terminal as `tabwire call TOOL [JSON]`.

- `tab` is an id from `connection_status`. Without it, a call goes to the active tab.
- `offset` continues a reply that was cut. The reply's last block gives the number.
- A `selector` is CSS, a snapshot ref (`@e12`), `role=button[name=\"Save\"]` or `text=Save`.
";

pub fn reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    for tool in all() {
        let effect = match tool.effect {
            Effect::Reads => "Read-only.",
            Effect::Previews => "Not destructive.",
            Effect::Acts => "May have lasting effects.",
        };
        let reach = if tool.scope == Scope::AnyTab { " Also works with Feedthrough's script." } else { "" };
        let _ = write!(page, "\n## {}\n\n{}\n\n{effect}{reach}\n", tool.name, tool.description);
        let rows = argument_rows("", &Value::Object((*tool.schema()).clone()));
        if !rows.is_empty() {
            let _ = write!(page, "\n| Argument | Type | Notes |\n|---|---|---|\n{rows}");
        }
    }
    page
}

fn argument_rows(prefix: &str, schema: &Value) -> String {
    let mut rows = String::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let is_required = schema["required"].as_array().is_some_and(|names| names.iter().any(|other| other == name));
        let description = property["description"].as_str().unwrap_or_default().replace('|', "\\|").replace('\n', " ");
        let notes = format!("{} {description}", if is_required { "Required." } else { "" });
        let _ = writeln!(rows, "| `{prefix}{name}` | {} | {} |", type_of(property), notes.trim());
        rows += &argument_rows(&format!("{prefix}{name}[]."), &property["items"]);
    }
    rows
}

fn type_of(schema: &Value) -> String {
    match (schema["enum"].as_array(), schema.get("items")) {
        (Some(names), _) => {
            names.iter().filter_map(Value::as_str).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
        }
        (_, Some(items)) => format!("list of {}", type_of(items)),
        _ => schema["type"].as_str().unwrap_or_default().into(),
    }
}
