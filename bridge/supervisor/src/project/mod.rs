//! What kind of project a folder holds, and which scripts it offers. Nothing here runs anything.

mod config;
mod node;
mod python;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

pub use self::config::{Config, NamedProxy};

const MANIFEST_BYTES: u64 = 1 << 20;
const SERVER_NAMES: [&str; 6] = ["dev", "start", "serve", "server", "run", "preview"];

#[derive(Debug, Default)]
pub struct Project {
    /// `go`, `node`, `python` or `rust`: the first of these that fits.
    pub kind: Option<&'static str>,
    pub package_manager: Option<&'static str>,
    pub scripts: Vec<Script>,
    pub proxies: Vec<NamedProxy>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub name: String,
    /// What the script does, in the project's own words.
    pub text: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    pub directory: PathBuf,
    pub environment: BTreeMap<String, String>,
    pub labels: Vec<String>,
    pub pty: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{}{}: {problem}", file.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ProjectError {
    file: PathBuf,
    line: Option<usize>,
    problem: String,
}

/// One language's view of a folder.
struct Toolchain {
    kind: &'static str,
    package_manager: &'static str,
    scripts: Vec<Script>,
}

impl Project {
    /// Reads `folder`. Lock files and `tabwire.kdl` are also looked for above it, up to `root`.
    pub fn detect(folder: &Path, root: &Path) -> Result<Self, ProjectError> {
        let found = [go(folder), node::detect(folder, root)?, python::detect(folder, root)?, rust(folder)];
        let mut project = Self::default();
        for Toolchain { kind, package_manager, scripts } in found.into_iter().flatten() {
            if project.kind.is_none() {
                project = Self { kind: Some(kind), package_manager: Some(package_manager), scripts, ..project };
            } else {
                // A Django app with a package.json has two servers to start.
                let prefixed = |script: Script| Script { name: format!("{kind}:{}", script.name), ..script };
                project.scripts.extend(scripts.into_iter().map(prefixed));
            }
        }
        if let Some(config) = Config::find(folder, root)? {
            for script in config.scripts {
                match project.scripts.iter_mut().find(|detected| detected.name == script.name) {
                    Some(detected) if config.folder == folder => *detected = script,
                    Some(_) => {}
                    None => project.scripts.push(script),
                }
            }
            project.proxies = config.proxies;
        }
        Ok(project)
    }

    /// The script of that name, or with no name the one that usually starts a dev server.
    pub fn script(&self, name: Option<&str>) -> Option<&Script> {
        let named = |name: &str| self.scripts.iter().find(|script| script.name == name);
        name.map_or_else(|| SERVER_NAMES.into_iter().find_map(named), named)
    }
}

impl Script {
    /// Such as `dev` or `start:api`.
    pub fn is_named_like_a_server(&self) -> bool {
        self.name.split([':', '-', '_']).any(|word| SERVER_NAMES.contains(&word))
    }

    fn new(name: &str, directory: &Path, command: &[&str]) -> Self {
        Self {
            name: name.into(),
            text: command.join(" "),
            command: command.iter().map(|&word| word.into()).collect(),
            directory: directory.into(),
            ..Self::default()
        }
    }
}

impl ProjectError {
    fn new(file: &Path, line: Option<usize>, problem: impl Into<String>) -> Self {
        Self { file: file.into(), line, problem: problem.into() }
    }
}

fn go(folder: &Path) -> Option<Toolchain> {
    if !folder.join("go.mod").is_file() {
        return None;
    }
    let mut scripts = vec![Script::new("run", folder, &["go", "run", "."])];
    let entries = folder.join("cmd").read_dir().into_iter().flatten().flatten();
    let mut programs: Vec<_> = entries
        .filter(|entry| entry.path().is_dir())
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    programs.sort();
    if !programs.is_empty() && !folder.join("main.go").is_file() {
        scripts.clear();
    }
    let run = |name| Script::new(&format!("run:{name}"), folder, &["go", "run", &format!("./cmd/{name}")]);
    scripts.extend(programs.iter().map(run));
    scripts.extend(["build", "test", "vet"].map(|verb| Script::new(verb, folder, &["go", verb, "./..."])));
    Some(Toolchain { kind: "go", package_manager: "go", scripts })
}

fn rust(folder: &Path) -> Option<Toolchain> {
    let scripts = ["run", "build", "test", "check"].map(|verb| Script::new(verb, folder, &["cargo", verb])).into();
    folder.join("Cargo.toml").is_file().then_some(Toolchain { kind: "rust", package_manager: "cargo", scripts })
}

/// `folder`, then each folder above it that is still inside `root`.
fn up_to_root<'a>(folder: &'a Path, root: &'a Path) -> impl Iterator<Item = &'a Path> {
    folder.ancestors().take_while(move |&above| above == folder || above.starts_with(root))
}

/// The tool that goes with the first of these files in `folder`.
fn tool_by_file(folder: &Path, files: &[(&str, &'static str)]) -> Option<&'static str> {
    files.iter().find(|(file, _)| folder.join(file).is_file()).map(|&(_, tool)| tool)
}

/// `None` where there is no such file.
fn read_text(file: &Path, limit: u64) -> Result<Option<String>, ProjectError> {
    if !file.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| ProjectError::new(file, None, format!("cannot be read ({error})")))?;
    if bytes.len() as u64 > limit {
        return Err(ProjectError::new(file, None, format!("is over the limit of {} KB; shorten it", limit >> 10)));
    }
    Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
