//! What a session's project offers: its scripts and its named proxies.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use tabwire_redact::text::quote;
use tabwire_supervisor::{Config, NamedProxy, Project};
use tokio::task::spawn_blocking;

use crate::registry::Session;

/// The folder that `path` names from the session's working directory, and what it offers.
pub async fn detect(session: &Arc<Session>, path: &Path) -> Result<(PathBuf, Project)> {
    let (session, path) = (session.clone(), path.to_owned());
    let detect = move || {
        let folder = folder_in_project(&session, &path)?;
        let found = Project::detect(&folder, project(&session)?)?;
        Ok((folder, found))
    };
    spawn_blocking(detect).await?
}

/// The proxy that the project's `tabwire.kdl` calls `name`.
pub async fn named_proxy(session: &Arc<Session>, name: &str) -> Result<Option<NamedProxy>> {
    if session.project.is_none() || !name.starts_with(char::is_alphabetic) || name.contains([':', '/']) {
        return Ok(None);
    }
    let session = session.clone();
    let find = move || anyhow::Ok(Config::find(&folder_in_project(&session, Path::new(""))?, project(&session)?)?);
    let config = spawn_blocking(find).await??;
    Ok(config.into_iter().flat_map(|config| config.proxies).find(|proxy| proxy.name == name))
}

fn project(session: &Session) -> Result<&PathBuf> {
    let advice = "Start the agent in the project's folder, or ask the user to run: tabwire run -- COMMAND";
    session.project.as_ref().with_context(|| format!("This session has no project. {advice}"))
}

/// With links resolved, so that none leads out. It blocks.
pub(super) fn folder_in_project(session: &Session, path: &Path) -> Result<PathBuf> {
    let (root, shown) = (project(session)?, quote(&path.to_string_lossy(), 200));
    let folder = dunce::canonicalize(session.directory.join(path)).ok().filter(|folder| folder.is_dir());
    let folder = folder.with_context(|| format!("There is no folder {shown} in {}.", session.directory.display()))?;
    ensure!(folder.starts_with(root), "{shown} is outside this project. Give a folder inside {}.", root.display());
    Ok(folder)
}
