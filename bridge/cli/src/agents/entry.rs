//! Tabwire's entry in a client's config.

use std::path::Path;

use anyhow::{Context, Result};
use tabwire_protocol::home::Home;

/// The name of Tabwire's entry.
pub const ENTRY: &str = "tabwire";
pub const HOME_VARIABLE: &str = "TABWIRE_HOME";

/// Reads and edits a config's text. An edit touches nothing but what Tabwire itself writes.
pub trait Format {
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
