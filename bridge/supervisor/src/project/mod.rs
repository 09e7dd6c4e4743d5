//! What kind of project a folder holds, and which scripts it offers. Nothing here runs anything.

mod config;
mod files;
mod node;
mod python;
mod script;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::script::{SERVER_NAMES, Toolchain};
pub use self::{
    config::{Config, NamedProxy},
    files::ProjectError,
    script::Script,
};

#[derive(Debug, Default)]
pub struct Project {
    /// `go`, `node`, `python` or `rust`: the first of these that fits.
    pub kind: Option<&'static str>,
    pub package_manager: Option<&'static str>,
    pub scripts: Vec<Script>,
    pub proxies: Vec<NamedProxy>,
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
