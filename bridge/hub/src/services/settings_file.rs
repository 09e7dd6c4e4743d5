//! The user's stored choices: `settings.json` in the home.

use std::{io, path::PathBuf};

use anyhow::{Context, anyhow, bail};
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use regex::Regex;
use serde_json::Value;
use tabwire_protocol::{
    home::Home,
    variables::{is_public_suffix, normal_suffixes},
};

use super::files::write_atomically;
use crate::registry::{Origin, Registry, Settings};

pub const NAME: &str = "settings.json";

pub struct SettingsFile {
    path: PathBuf,
    settings: Settings,
    /// Why the file cannot be read. Until it is mended it is left alone, and only loopback origins connect, but for those that it seems to deny.
    problem: Option<String>,
}

impl SettingsFile {
    pub fn open(home: &Home) -> Self {
        let mut settings = Settings::default();
        settings.host_suffixes.clear();
        let mut file = Self { path: home.path().join(NAME), settings, problem: None };
        if let Err(problem) = file.reload() {
            tracing::error!("{problem}");
        }
        file
    }

    pub fn copy_to(&self, registry: &mut Registry) {
        registry.settings.clone_from(&self.settings);
        registry.settings_are_readable = self.problem.is_none();
        // An earlier version took public suffixes, so a file may hold them.
        let public: Vec<_> =
            registry.settings.host_suffixes.extract_if(.., |suffix| is_public_suffix(suffix)).collect();
        let ignored =
            format!("{} in {} is ignored, since anybody's site would connect.", public.join(", "), self.path.display());
        registry.settings_problem = self.problem.clone().or((!public.is_empty()).then_some(ignored));
    }

    /// Applies a change to what the file holds now, keeping its comments and layout.
    pub fn update(&mut self, change: impl FnOnce(&mut Settings)) -> anyhow::Result<()> {
        let document = self.reload()?;
        let mut changed = self.settings.clone();
        change(&mut changed);
        if changed == self.settings {
            return Ok(());
        }
        let (before, root) = (serde_json::to_value(&self.settings)?, document.object_value_or_set());
        let Value::Object(after) = serde_json::to_value(&changed)? else { unreachable!("settings are an object") };
        for (name, value) in after.into_iter().filter(|(name, value)| name == "version" || before[name] != *value) {
            match root.get(&name) {
                Some(property) => property.set_value(editable(value)),
                None => drop(root.append(&name, editable(value))),
            }
        }
        write_atomically(&self.path, document.to_string().as_bytes())
            .map_err(|error| anyhow!("cannot write {} ({error}); the settings are unchanged", self.path.display()))?;
        self.settings = changed;
        Ok(())
    }

    fn reload(&mut self) -> anyhow::Result<CstRootNode> {
        let read = self.read().map_err(|error| {
            anyhow!("{} cannot be read ({error:#}). It was left as it is; mend or remove it.", self.path.display())
        });
        self.problem = read.as_ref().err().map(ToString::to_string);
        if read.is_err() {
            let bytes = std::fs::read(&self.path).unwrap_or_default();
            self.settings.denied_origins.extend(apparent_denials(&String::from_utf8_lossy(&bytes)));
        }
        let (document, settings) = read?;
        self.settings = settings;
        Ok(document)
    }

    fn read(&self) -> anyhow::Result<(CstRootNode, Settings)> {
        let text = match std::fs::read_to_string(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read?,
        };
        let document = CstRootNode::parse(text.trim_start_matches('\u{feff}'), &Default::default())?;
        let Some(value) = document.to_serde_value() else { return Ok((document, Settings::default())) };
        if !value.is_object() {
            bail!("it must hold one object");
        }
        if let Some(version) = value["version"].as_u64().filter(|&version| version > Settings::FORMAT_VERSION) {
            bail!("its format version, {version}, is that of a newer Tabwire");
        }
        let mut settings: Settings = serde_path_to_error::deserialize(value).map_err(|error| anyhow!("{error}"))?;
        settings.host_suffixes = normal_suffixes(settings.host_suffixes.iter().map(String::as_str))
            .map_err(anyhow::Error::msg)
            .context("hostSuffixes")?;
        Ok((document, settings))
    }
}

/// What a damaged file still seems to deny: the origins in any list whose name starts like `deniedOrigins`.
fn apparent_denials(text: &str) -> Vec<Origin> {
    let list = Regex::new(r#"(?i)\bden\w*["']?\s*[:=]?\s*((?:[^\]}]|\]:)*)"#).expect("valid");
    let origin = Regex::new(r"(?i)(https?://)?(\[[0-9a-f:]+\]|[\w-]+(\.[\w-]+)*)(:\d+)?").expect("valid");
    let mut denied = Vec::new();
    for list in list.captures_iter(text) {
        for found in origin.captures_iter(&list[1]).filter(|found| found.get(1).is_some() || found.get(4).is_some()) {
            let scheme = if found.get(1).is_some() { "" } else { "http://" };
            denied.extend(Origin::parse(&format!("{scheme}{}", &found[0])));
        }
    }
    denied
}

fn editable(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(editable).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.into_iter().map(|(name, field)| (name, editable(field))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(text: &str) -> (tempfile::TempDir, SettingsFile) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("settings.json"), text).unwrap();
        let file = SettingsFile::open(&Home::open(folder.path()).unwrap());
        (folder, file)
    }

    #[test]
    fn a_hand_edited_file_reads_like_a_clean_one_and_keeps_its_comments() {
        let (_folder, mut file) =
            opened("\u{feff}{\r\n  // staging\r\n  \"allowedOrigins\": [\"HTTPS://A.Example/\",],\r\n}\r\n");
        assert_eq!(file.settings.allowed_origins.first().unwrap().as_str(), "https://a.example");
        file.update(|settings| settings.show_panel = false).unwrap();
        let text = std::fs::read_to_string(&file.path).unwrap();
        assert!(text.contains("// staging\r\n") && text.contains("\"version\": 1"), "{text}");
        assert_eq!(opened(&text).1.settings, file.settings);
    }

    #[test]
    fn a_damaged_files_denials_hold() {
        for text in [
            r#"{"showPanle": false, "deniedOrigins": ["http://[::1]:80", "http://localhost:3000"]}"#,
            r#"{"allowedOrigins": ["http://localhost:1"], "deniedOrigins": ["http://[::1]:80" "HTTP://localhost:3000/"#,
            r#"{"version": 2, DeniedOrigin: ['[::1]:80', 'localhost:3000'], "allowedOrigins": ["http://localhost:1"]}"#,
        ] {
            let denied = opened(text).1.settings.denied_origins;
            assert_eq!(
                Vec::from_iter(denied.iter().map(Origin::as_str)),
                ["http://[::1]", "http://localhost:3000"],
                "{text}"
            );
        }
    }

    #[test]
    fn a_stored_public_suffix_is_ignored_and_costs_nothing_else() {
        let mut registry = Registry::default();
        let text = r#"{"hostSuffixes": [".com", "co.uk", "*.github.io", ".shop.com", ".lan", ".home.arpa"], "showPanel": false}"#;
        opened(text).1.copy_to(&mut registry);
        assert_eq!(registry.settings.host_suffixes, [".shop.com", ".lan", ".home.arpa"]);
        assert!(registry.settings_are_readable && !registry.settings.show_panel);
        assert!(registry.settings_problem.unwrap().starts_with(".com, .co.uk, .github.io in "));
    }

    #[test]
    fn a_damaged_file_is_named_and_kept() {
        for text in ["{\"version\": 1, \"allowedOr", "[]", "{\"version\": 2}", "{\"redactSecret\": false}"] {
            let (_folder, mut file) = opened(text);
            assert!(file.problem.as_ref().unwrap().contains("settings.json"), "{text}");
            assert!(file.settings.host_suffixes.is_empty() && file.settings.redact_secrets);
            assert!(file.update(|settings| settings.show_panel = false).is_err());
            assert_eq!(std::fs::read_to_string(&file.path).unwrap(), text);
        }
    }
}
