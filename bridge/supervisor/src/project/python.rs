//! pyproject.toml, Django's manage.py and older Python manifests.

use std::path::Path;

use toml_edit::{DocumentMut, Item};

use super::{
    files::{MANIFEST_BYTES, ProjectError, line_at, read_text, tool_by_file, up_to_root},
    script::{Script, Toolchain},
};

const MARKERS: [&str; 6] = ["pyproject.toml", "manage.py", "requirements.txt", "setup.py", "setup.cfg", "Pipfile"];
const LOCK_FILES: [(&str, &str); 4] =
    [("uv.lock", "uv"), ("poetry.lock", "poetry"), ("pdm.lock", "pdm"), ("Pipfile", "pipenv")];
const SCRIPT_TABLES: [(&str, &[&str]); 4] = [
    ("pyproject.toml", &["project", "scripts"]),
    ("pyproject.toml", &["tool", "poetry", "scripts"]),
    ("pyproject.toml", &["tool", "pdm", "scripts"]),
    ("Pipfile", &["scripts"]),
];

pub(super) fn detect(folder: &Path, root: &Path) -> Result<Option<Toolchain>, ProjectError> {
    let has = |file: &str| folder.join(file).is_file();
    if !MARKERS.into_iter().any(has) {
        return Ok(None);
    }
    let manager = up_to_root(folder, root).find_map(|above| tool_by_file(above, &LOCK_FILES));
    let programs = if cfg!(windows) { "Scripts" } else { "bin" };
    let virtual_environment = up_to_root(folder, root)
        .flat_map(|above| [".venv", "venv"].map(|name| above.join(name).join(programs)))
        .find(|programs| programs.is_dir());
    let script = |name: &str, words: &[&str]| {
        let mut script = Script::new(name, folder, words);
        match (manager, &virtual_environment) {
            (Some(manager), _) => script = Script::new(name, folder, &[&[manager, "run"], words].concat()),
            (None, Some(programs)) => script.command[0] = programs.join(words[0]).to_string_lossy().into_owned(),
            (None, None) if cfg!(unix) && words[0] == "python" => script.command[0] = "python3".into(),
            (None, None) => {}
        }
        script
    };

    let mut scripts: Vec<_> = declared_scripts(folder)?.iter().map(|name| script(name, &[name])).collect();
    let usual: [(bool, &str, &[&str]); 5] = [
        (has("manage.py"), "dev", &["python", "manage.py", "runserver"]),
        (has("manage.py"), "test", &["python", "manage.py", "test"]),
        (has("main.py"), "start", &["python", "main.py"]),
        (has("app.py"), "start", &["python", "app.py"]),
        (true, "test", &["python", "-m", "pytest"]),
    ];
    for (applies, name, words) in usual {
        if applies && scripts.iter().all(|script| script.name != name) {
            scripts.push(script(name, words));
        }
    }
    Ok(Some(Toolchain { kind: "python", package_manager: manager.unwrap_or("pip"), scripts }))
}

fn declared_scripts(folder: &Path) -> Result<Vec<String>, ProjectError> {
    let mut names = Vec::new();
    for (file, keys) in SCRIPT_TABLES {
        let file = folder.join(file);
        let Some(text) = read_text(&file, MANIFEST_BYTES)? else { continue };
        let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            let line = error.span().map(|span| line_at(&text, span.start));
            ProjectError::new(&file, line, format!("this is not valid TOML ({})", error.message()))
        })?;
        let table = keys.iter().try_fold(document.as_item(), |item, key| item.get(key)).and_then(Item::as_table_like);
        // PDM keeps its options under the name "_".
        let is_script = |name: &&str| name.starts_with(char::is_alphanumeric);
        names.extend(
            table.into_iter().flat_map(|table| table.iter()).map(|(name, _)| name).filter(is_script).map(String::from),
        );
    }
    Ok(names)
}
