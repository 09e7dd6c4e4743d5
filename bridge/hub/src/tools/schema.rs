//! Input schemas in the subset that every MCP client takes: an object at the root, one `type` for each property, string
//! enums, `items` on every array, and no `$ref`, union or `format`.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Map, Value, json};

use super::info::{Scope, ToolInfo};

pub fn of<T: JsonSchema>(tool: &ToolInfo) -> Map<String, Value> {
    let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = simplified(generator.into_root_schema_for::<T>().as_value());
    schema.shift_remove("description");
    schema.insert("type".into(), "object".into());
    let properties = schema.entry("properties").or_insert_with(|| json!({}));
    if tool.paged {
        properties["offset"] = json!({ "type": "integer" });
    }
    if tool.scope != Scope::Session {
        properties["tab"] = json!({ "type": "string" });
    }
    schema
}

fn simplified(schema: &Value) -> Map<String, Value> {
    let mut simple = Map::new();
    let present = |values: &Value| -> Vec<Value> {
        let is_null = |value: &Value| value.is_null() || value == "null" || value["type"] == "null";
        values.as_array().into_iter().flatten().filter(|value| !is_null(value)).cloned().collect()
    };
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let kept = match keyword.as_str() {
            // An `Option` is its inner type; a union is offered as its first form.
            "anyOf" | "allOf" => {
                simple.extend(present(value).first().map(simplified).unwrap_or_default());
                continue;
            }
            // An enum whose variants have doc comments.
            "oneOf" => {
                let names = present(value).into_iter().flat_map(|variant| match variant.get("const") {
                    Some(name) => vec![name.clone()],
                    None => present(&variant["enum"]),
                });
                simple.extend([("type".into(), "string".into()), ("enum".into(), names.collect())]);
                continue;
            }
            "type" => present(value).into_iter().next().unwrap_or_else(|| value.clone()),
            "enum" => present(value).into(),
            "properties" => (value.as_object().into_iter().flatten())
                .map(|(name, property)| (name.clone(), Value::from(simplified(property))))
                .collect(),
            "items" | "additionalProperties" if value.is_object() => simplified(value).into(),
            "description" | "required" => value.clone(),
            _ => continue,
        };
        simple.insert(keyword.clone(), kept);
    }
    simple
}
