use std::path::PathBuf;

use tabwire_protocol::clock::ClockSkew;
use url::Url;

/// What the hub itself knows of a tab. None of it comes from the page.
#[derive(Clone)]
pub struct Page {
    pub tab: String,
    /// Its origin.
    pub url: Url,
    pub project: Option<PathBuf>,
    pub skew: ClockSkew,
}
