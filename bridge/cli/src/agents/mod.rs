//! The agents' MCP clients, and Tabwire's entry in their config files.

mod catalog;
mod config_file;
#[cfg(test)]
mod fuzz;
mod json;
mod toml;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tabwire_protocol::home::Home;

pub use self::catalog::{known_clients, named_client};
use self::config_file::ConfigFile;

/// The name of Tabwire's entry.
const ENTRY: &str = "tabwire";
const HOME_VARIABLE: &str = "TABWIRE_HOME";

pub struct McpClient {
    pub id: &'static str,
    pub name: &'static str,
    pub path: PathBuf,
    pub installed: bool,
    format: Box<dyn Format>,
}

/// Reads and edits a config's text. An edit touches nothing but what Tabwire itself writes.
trait Format {
    /// `None` when there is no entry, and empty when the entry names no program.
    fn program(&self, text: &str) -> Result<Option<String>>;
    fn add(&self, text: &str, launcher: &Launcher) -> Result<String>;
    fn remove(&self, text: &str) -> Result<String>;
}

/// How a client starts this very program.
pub struct Launcher {
    /// Absolute, since desktop apps lack the shell's PATH.
    pub program: String,
    /// A chosen home must be written down, since clients strip the environment and would reach another hub.
    pub home: Option<String>,
}

impl Launcher {
    pub fn current() -> Result<Self> {
        let text = |path: &Path| {
            let text = dunce::simplified(path).to_str().map(String::from);
            text.with_context(|| format!("{} is not Unicode, so no config can name it; rename it", path.display()))
        };
        let has_chosen_home = std::env::var_os(HOME_VARIABLE).is_some_and(|home| !home.is_empty());
        let home = has_chosen_home.then(|| text(Home::from_env()?.path())).transpose()?;
        Ok(Self { program: text(&std::env::current_exe()?)?, home })
    }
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
