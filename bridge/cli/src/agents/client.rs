//! One MCP client and its config file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{
    config_file::ConfigFile,
    entry::{Format, Launcher},
};

pub struct McpClient {
    pub id: &'static str,
    pub name: &'static str,
    pub path: PathBuf,
    pub installed: bool,
    pub(super) format: Box<dyn Format>,
}

impl McpClient {
    /// The program that Tabwire's entry starts, if there is an entry.
    pub fn program(&self) -> Result<Option<String>> {
        let read = || self.format.program(&ConfigFile::read(&self.path)?.text);
        read().with_context(|| format!("cannot read {}", self.path.display()))
    }

    /// Returns whether anything changed.
    pub fn add(&self, launcher: &Launcher) -> Result<bool> {
        self.edit(|text| self.format.add(text, launcher))
    }

    /// Returns whether anything changed.
    pub fn remove(&self) -> Result<bool> {
        self.edit(|text| self.format.remove(text))
    }

    fn edit(&self, change: impl Fn(&str) -> Result<String>) -> Result<bool> {
        let edit = || -> Result<bool> {
            let file = ConfigFile::read(&self.path)?;
            let text = change(&file.text)?;
            if text != file.text {
                file.replace(&text)?;
            }
            Ok(text != file.text)
        };
        edit().with_context(|| format!("{} was left as it is", self.path.display()))
    }
}

/// Whether an entry's program is gone. A bare name is for the client's own PATH to settle.
pub fn is_missing(program: &str) -> bool {
    program.is_empty() || (Path::new(program).is_absolute() && !Path::new(program).exists())
}
