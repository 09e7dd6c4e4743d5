//! Codex's config, in TOML.

use anyhow::{Context, Result, anyhow};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::entry::{ENTRY, Format, HOME_VARIABLE, Launcher};

const SECTION: &str = "mcp_servers";

pub struct Toml;

impl Format for Toml {
    fn program(&self, text: &str) -> Result<Option<String>> {
        let mut document = parse(text)?;
        let entry = table_in(document.as_table_mut(), SECTION)?.get(ENTRY);
        Ok(entry.map(|entry| entry.get("command").and_then(Item::as_str).unwrap_or_default().into()))
    }

    fn add(&self, text: &str, Launcher { program, home }: &Launcher) -> Result<String> {
        edit(text, |servers| {
            let entry = table_in(servers, ENTRY)?;
            set(entry, "command", program.into());
            set(entry, "args", Array::from_iter(["mcp"]).into());
            if let Some(home) = home {
                set(table_in(entry, "env")?, HOME_VARIABLE, home.into());
            }
            Ok(())
        })
    }

    fn remove(&self, text: &str) -> Result<String> {
        let mut comments = String::new();
        let edited = edit(text, |servers| {
            let above = servers.remove(ENTRY).and_then(|entry| Some(entry.as_table()?.decor().prefix()?.clone()));
            comments = above.as_ref().and_then(|above| above.as_str()).unwrap_or_default().into();
            Ok(())
        })?;
        // Comments above the entry's header go with it, yet may be the user's own settings, commented out.
        Ok(if comments.contains('#') { put_back(text, &edited, &comments) } else { edited })
    }
}

/// Inserts `lines` at the line where the two texts first differ.
fn put_back(original: &str, edited: &str, lines: &str) -> String {
    let pairs = original.split_inclusive('\n').zip(edited.split_inclusive('\n'));
    let shared: usize = pairs.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum();
    let at = original.find(lines).map_or(shared, |at| at.min(shared));
    [&edited[..at], lines, &edited[at..]].concat()
}

fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let line = error.span().map_or(0, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count());
        anyhow!("it is not valid TOML (line {}: {}); mend it and try again", line + 1, error.message())
    })
}

fn edit(text: &str, change: impl FnOnce(&mut dyn TableLike) -> Result<()>) -> Result<String> {
    let mut document = parse(text)?;
    let before = document.to_string();
    change(table_in(document.as_table_mut(), SECTION)?)?;
    Ok(match document.to_string() {
        after if after == before => text.into(),
        // The library ends lines with LF.
        after if text.contains("\r\n") => after.replace("\r\n", "\n").replace('\n', "\r\n"),
        after => after,
    })
}

/// A new table gets a header only once it has values.
fn table_in<'a>(parent: &'a mut dyn TableLike, name: &str) -> Result<&'a mut dyn TableLike> {
    if !parent.contains_key(name) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(name, table.into());
    }
    let table = parent.get_mut(name).and_then(Item::as_table_like_mut);
    table.with_context(|| format!("its \"{name}\" is not a table; mend it and try again"))
}

/// Keeps the comments around the value, and a value that is already right as it was written.
fn set(table: &mut dyn TableLike, name: &str, mut value: Value) {
    match table.get_mut(name).and_then(Item::as_value_mut) {
        Some(old) if is_same(old, &value) => {}
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(name, value.into())),
    }
}

fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => old.iter().map(Value::as_str).eq(new.iter().map(Value::as_str)),
        _ => old.is_str() && old.as_str() == new.as_str(),
    }
}
