use std::path::{Path, PathBuf};

/// How a page reached the hub. The page itself can name none of it but the port.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// The port that it dialled; behind a proxy, that of the session which started the proxy.
    pub port: u16,
    /// The project of its proxy, or of the process that serves its origin.
    pub project: Option<PathBuf>,
    /// The working directory of the process that serves it.
    pub folder: Option<PathBuf>,
    pub is_demo: bool,
}

impl Route {
    /// Whether the server runs neither in `directory` nor above or below it, as another app of a monorepo does.
    pub fn is_served_apart_from(&self, directory: &Path) -> bool {
        self.folder.as_ref().is_some_and(|folder| !folder.starts_with(directory) && !directory.starts_with(folder))
    }
}
