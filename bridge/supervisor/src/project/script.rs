//! A command that a project offers.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

pub(super) const SERVER_NAMES: [&str; 6] = ["dev", "start", "serve", "server", "run", "preview"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub name: String,
    /// What the script does, in the project's own words.
    pub text: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// The folder of the file that defines it.
    pub defined_in: PathBuf,
    /// Where it runs.
    pub directory: PathBuf,
    pub environment: BTreeMap<String, String>,
    pub labels: Vec<String>,
    pub pty: bool,
}

impl Script {
    /// Such as `dev` or `start:api`.
    pub fn is_named_like_a_server(&self) -> bool {
        self.name.split([':', '-', '_']).any(|word| SERVER_NAMES.contains(&word))
    }

    pub(super) fn new(name: &str, directory: &Path, command: &[&str]) -> Self {
        Self {
            name: name.into(),
            text: command.join(" "),
            command: command.iter().map(|&word| word.into()).collect(),
            defined_in: directory.into(),
            directory: directory.into(),
            ..Self::default()
        }
    }
}

/// The scripts that one language's tools offer in a folder.
pub(super) struct Toolchain {
    pub kind: &'static str,
    pub package_manager: &'static str,
    pub scripts: Vec<Script>,
}
