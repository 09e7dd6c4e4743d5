//! package.json.

use std::path::Path;

use serde_json::{Map, Value};

use super::{
    files::{MANIFEST_BYTES, ProjectError, read_text, tool_by_file, up_to_root},
    script::{Script, Toolchain},
};

const LOCK_FILES: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];

type Manifest = Map<String, Value>;

pub(super) fn detect(folder: &Path, root: &Path) -> Result<Option<Toolchain>, ProjectError> {
    let Some(manifest) = read_manifest(folder)? else { return Ok(None) };
    let package_manager = up_to_root(folder, root)
        .find_map(|above| declared_manager(above).or_else(|| tool_by_file(above, &LOCK_FILES)))
        .unwrap_or("npm");
    let script = |(name, text): (&String, &Value)| {
        // "//" is how people write comments here, and a leading dash would be read as an option.
        let text = text.as_str().filter(|_| !name.starts_with(['-', '/']))?;
        Some(Script { text: text.into(), ..Script::new(name, folder, &[package_manager, "run", name]) })
    };
    let scripts = manifest.get("scripts").and_then(Value::as_object).into_iter().flatten().filter_map(script).collect();
    Ok(Some(Toolchain { kind: "node", package_manager, scripts }))
}

fn declared_manager(folder: &Path) -> Option<&'static str> {
    let manifest = read_manifest(folder).ok()??;
    let name = manifest.get("packageManager")?.as_str()?.split('@').next()?;
    LOCK_FILES.into_iter().map(|(_, manager)| manager).find(|&manager| manager == name)
}

fn read_manifest(folder: &Path) -> Result<Option<Manifest>, ProjectError> {
    let file = folder.join("package.json");
    let Some(text) = read_text(&file, MANIFEST_BYTES)? else { return Ok(None) };
    serde_json::from_str(&text).map(Some).map_err(|error| {
        ProjectError::new(&file, Some(error.line()), format!("{error}; package managers need a plain JSON object"))
    })
}
