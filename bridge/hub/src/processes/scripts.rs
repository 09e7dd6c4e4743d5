//! A project's own scripts: finding them inside the project, and running them for a session.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use tabwire_supervisor::{Config, Exit, GRACE, Launch, NamedProxy, Placement, Process, Project, Script};

use super::{DevProcess, log::Log};
use crate::{hub::Hub, session::Session, text::quote};

/// The folder in the home that lists the running trees.
pub const RECORDS: &str = "processes";

/// The folder that `path` names from the session's working directory, and what it offers.
pub async fn detect(session: &Session, path: &Path) -> Result<(PathBuf, Project)> {
    let (folder, root) = (folder_in_project(session, path)?, project(session)?.clone());
    tokio::task::spawn_blocking(move || Ok((folder.clone(), Project::detect(&folder, &root)?))).await?
}

/// The proxy that the project's `tabwire.kdl` calls `name`.
pub fn named_proxy(session: &Session, name: &str) -> Result<Option<NamedProxy>> {
    let could_be_name = name.starts_with(char::is_alphabetic) && !name.contains([':', '/']);
    let Some(root) = session.project.as_ref().filter(|_| could_be_name) else { return Ok(None) };
    let config = Config::find(&folder_in_project(session, Path::new(""))?, root)?;
    Ok(config.into_iter().flat_map(|config| config.proxies).find(|proxy| proxy.name == name))
}

pub fn start(hub: &Arc<Hub>, session: &Arc<Session>, id: String, script: Script) -> Result<Arc<DevProcess>> {
    let launch = Launch {
        command: script.command.iter().map(Into::into).collect(),
        directory: folder_in_project(session, &script.directory)?,
        environment: environment(session, &script),
        placement: Placement::Background { pty: script.pty, records: hub.home.folder(RECORDS)? },
    };
    let process = hub.processes.add(hub, session, [id], |id| {
        let log = Log::new(hub, session, &id);
        let printer = log.clone();
        let process = Process::start(&launch, move |lines| printer.print(lines))
            .with_context(|| format!("Script {} did not start", quote(&script.name, 80)))?;
        let (pid, command) = (process.pid, hub.redactor.cut(&script.text, 300));
        let (view, stop_asked) = Default::default();
        Ok(DevProcess {
            id,
            pid,
            command,
            starter: session.clone(),
            owned: Some((process, script)),
            log,
            view,
            stop_asked,
        })
    })?;
    tokio::spawn(tend(hub.clone(), process.clone()));
    Ok(process)
}

async fn tend(hub: Arc<Hub>, process: Arc<DevProcess>) {
    let Some((running, _)) = &process.owned else { return };
    let _alive = hub.keep_alive();
    let following = async {
        let mut state = running.state();
        loop {
            let now = state.borrow_and_update().clone();
            if now.exit.is_some() {
                return now.exit;
            }
            process.serves(&hub, now.url, now.healthy).await;
            state.changed().await.ok()?;
        }
    };
    let stopping = async {
        process.stop_asked.cancelled().await;
        running.stop(GRACE).await;
        std::future::pending().await
    };
    let exit = tokio::select! {
        exit = following => exit,
        never = stopping => never,
    };
    process.ended(&hub, exit.map(Exit::code));
}

/// Later entries win.
fn environment(session: &Session, script: &Script) -> Vec<(OsString, OsString)> {
    let port = session.port.to_string();
    // Python holds its output back when it goes to a pipe.
    let defaults = [("PYTHONUNBUFFERED", "1")];
    // A browser that the script opened would be part of its tree, and end with it.
    let fixed = [("TABWIRE_PORT", port.as_str()), ("FEEDTHROUGH_PORT", port.as_str()), ("BROWSER", "none")];
    let inherited = session.environment.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let own = script.environment.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    defaults
        .into_iter()
        .chain(inherited)
        .chain(fixed)
        .chain(own)
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

fn project(session: &Session) -> Result<&PathBuf> {
    let advice = "Start the agent in the project's folder, or ask the user to run: tabwire run -- COMMAND";
    session.project.as_ref().with_context(|| format!("This session has no project. {advice}"))
}

/// With links resolved, so that none leads out.
fn folder_in_project(session: &Session, path: &Path) -> Result<PathBuf> {
    let (root, shown) = (project(session)?, quote(&path.to_string_lossy(), 200));
    let folder = dunce::canonicalize(session.directory.join(path)).ok().filter(|folder| folder.is_dir());
    let folder = folder.with_context(|| format!("There is no folder {shown} in {}.", session.directory.display()))?;
    ensure!(folder.starts_with(root), "{shown} is outside this project. Give a folder inside {}.", root.display());
    Ok(folder)
}
