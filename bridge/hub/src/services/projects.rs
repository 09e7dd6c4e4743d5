//! Which project a folder, or a local server, belongs to.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use tabwire_protocol::host;

use crate::registry::Origin;

/// The innermost git work tree around `directory`, else the directory itself; none for the root or the home folder.
pub fn project_of(directory: &Path) -> Option<PathBuf> {
    let directory = dunce::canonicalize(directory).ok()?;
    let user_home = directories::BaseDirs::new().and_then(|base| dunce::canonicalize(base.home_dir()).ok());
    let can_be_project = |folder: &&Path| folder.parent().is_some() && Some(*folder) != user_home.as_deref();
    let mut candidates = directory.ancestors().take_while(can_be_project).peekable();
    let innermost = *candidates.peek()?;
    Some(candidates.find(|folder| folder.join(".git").exists()).unwrap_or(innermost).to_owned())
}

/// A project, and a folder in it.
type Location = (PathBuf, PathBuf);

/// Finds the project and the folder of the process that serves an origin. Tabs that connect together share one search.
#[derive(Default)]
pub struct ServerProjects(tokio::sync::Mutex<HashMap<u16, (Instant, Option<Location>)>>);

impl ServerProjects {
    const FRESH_FOR: Duration = Duration::from_millis(500);

    pub async fn of(&self, origin: &Origin) -> Option<Location> {
        if !host::is_development(origin.url()) {
            return None;
        }
        let port = origin.port();
        let mut known = self.0.lock().await;
        known.retain(|_, (found_at, _)| found_at.elapsed() < Self::FRESH_FOR);
        if let Some((_, location)) = known.get(&port) {
            return location.clone();
        }
        let search = move || {
            let folder = tabwire_supervisor::directory_serving(port)?;
            Some((project_of(&folder)?, folder))
        };
        let location = tokio::task::spawn_blocking(search).await.ok()?;
        known.insert(port, (Instant::now(), location.clone()));
        location
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_work_tree_is_the_project() {
        let folder = tempfile::tempdir().unwrap();
        let outer = dunce::canonicalize(folder.path()).unwrap();
        let inner = outer.join("trees/feature");
        std::fs::create_dir_all(inner.join("src")).unwrap();
        assert_eq!(project_of(&inner.join("src")), Some(inner.join("src")));
        std::fs::create_dir(outer.join(".git")).unwrap();
        assert_eq!(project_of(&inner.join("src")), Some(outer));
        std::fs::write(inner.join(".git"), "gitdir: elsewhere").unwrap();
        assert_eq!(project_of(&inner.join("src")), Some(inner));
        assert_eq!(project_of(Path::new("/")), None);
        assert_eq!(project_of(directories::BaseDirs::new().unwrap().home_dir()), None);
    }
}
