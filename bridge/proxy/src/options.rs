//! How a proxy is started, and why that can fail.

use std::path::PathBuf;

use crate::body::BoxError;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The first port to try. By default it follows from the target, so that a proxy keeps its URL.
    pub port: Option<u16>,
    /// Serve HTTPS.
    pub identity: Option<Identity>,
    /// Accept any certificate from the target.
    pub insecure: bool,
}

/// PEM files.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

/// Each names its cause and the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the target {0}; give the dev server's URL, such as http://localhost:3000")]
    Target(&'static str),
    #[error("cannot listen on port {port} ({cause}); choose another port")]
    Listen { port: u16, cause: std::io::Error },
    #[error("cannot serve HTTPS with {} ({cause}); give a PEM certificate and its unencrypted key, as mkcert writes them", .file.display())]
    Identity { file: PathBuf, cause: BoxError },
}
