use std::path::PathBuf;

/// How a page reached the hub. The page itself can name none of it but the port.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// The port that it dialled; behind a proxy, that of the session which started the proxy.
    pub port: u16,
    /// The project of its proxy, or of the process that serves its origin.
    pub project: Option<PathBuf>,
    pub is_demo: bool,
}
