//! Configs in JSON, with comments and trailing commas.

use anyhow::{Context, Result, anyhow};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode},
};
use serde_json::Value;

use super::entry::{ENTRY, Format, HOME_VARIABLE, Launcher};

pub struct Json {
    /// The key that holds the servers.
    pub section: &'static str,
    pub shape: Shape,
}

#[derive(PartialEq)]
pub enum Shape {
    /// `{command, args}`
    Plain,
    /// `{type: "stdio", command, args}`
    Typed,
    /// `{type: "local", command: [program, ...args]}`
    OpenCode,
}

impl Format for Json {
    fn program(&self, text: &str) -> Result<Option<String>> {
        let entry = self.servers(&parse(text)?)?.and_then(|servers| property(&servers, ENTRY)?.to_serde_value());
        Ok(entry.map(|entry| entry["command"].as_str().or(entry["command"][0].as_str()).unwrap_or_default().into()))
    }

    fn add(&self, text: &str, Launcher { program, home }: &Launcher) -> Result<String> {
        let root = parse(text)?;
        let top = root.object_value_or_create().context(NOT_AN_OBJECT)?;
        let entry = object_in(&object_in(&top, self.section)?, ENTRY)?;
        if self.shape == Shape::OpenCode {
            set(&entry, "type", "local");
            set(&entry, "command", vec![program.as_str(), "mcp"]);
        } else {
            if self.shape == Shape::Typed {
                set(&entry, "type", "stdio");
            }
            set(&entry, "command", program.as_str());
            set(&entry, "args", vec!["mcp"]);
        }
        if let Some(home) = home {
            let variables = if self.shape == Shape::OpenCode { "environment" } else { "env" };
            set(&object_in(&entry, variables)?, HOME_VARIABLE, home.as_str());
        }
        Ok(root.to_string())
    }

    fn remove(&self, text: &str) -> Result<String> {
        let root = parse(text)?;
        while let Some(entry) = self.servers(&root)?.and_then(|servers| property(&servers, ENTRY)) {
            entry.remove();
        }
        Ok(root.to_string())
    }
}

const NOT_AN_OBJECT: &str = "it does not hold a JSON object; mend it and try again";

impl Json {
    fn servers(&self, root: &CstRootNode) -> Result<Option<CstObject>> {
        let Some(top) = root.value() else { return Ok(None) };
        existing_object(&top.as_object().context(NOT_AN_OBJECT)?, self.section)
    }
}

/// Takes what clients take, and no more: a file that they reject needs fixing, not another entry.
fn parse(text: &str) -> Result<CstRootNode> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    CstRootNode::parse(text, &options).map_err(|error| anyhow!("it is not valid JSON ({error}); mend it and try again"))
}

/// The last of its name, which is the one that clients read.
fn property(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|property| property.decoded_name().as_deref() == Some(name))
}

/// `null` counts as absent.
fn existing_object(parent: &CstObject, name: &str) -> Result<Option<CstObject>> {
    let value = property(parent, name).and_then(|property| property.value());
    let object = value.filter(|value| value.as_null_keyword().is_none()).map(|value| value.as_object());
    object
        .map(|object| object.with_context(|| format!("its \"{name}\" is not an object; mend it and try again")))
        .transpose()
}

fn object_in(parent: &CstObject, name: &str) -> Result<CstObject> {
    existing_object(parent, name)?;
    let property = property(parent, name).unwrap_or_else(|| parent.append(name, CstInputValue::Object(Vec::new())));
    Ok(property.object_value_or_set())
}

/// A value that is already right keeps its layout and comments.
fn set(object: &CstObject, name: &str, value: impl Into<CstInputValue> + Into<Value> + Clone) {
    match property(object, name) {
        Some(property) if property.to_serde_value() == Some(value.clone().into()) => {}
        Some(property) => property.set_value(value.into()),
        None => drop(object.append(name, value.into())),
    }
}
