//! Another program's config file. An edit keeps its byte order mark, owner and permissions.

use std::{
    fs::{self, Metadata},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};

const BOM: &str = "\u{feff}";
/// Claude Code keeps history in its config, which reaches tens of megabytes.
const MAX_BYTES: u64 = 64 << 20;

pub struct ConfigFile {
    /// With no byte order mark; empty for a missing file.
    pub text: String,
    path: PathBuf,
    has_bom: bool,
    metadata: Option<Metadata>,
}

impl ConfigFile {
    pub fn read(path: &Path) -> Result<Self> {
        let metadata = match path.metadata() {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Self { text: String::new(), path: end_of_links(path), has_bom: false, metadata: None });
            }
            Err(error) => bail!("{error}; check its permissions and links"),
        };
        ensure!(metadata.is_file(), "it is not a file; move it away");
        ensure!(metadata.len() <= MAX_BYTES, "it is over 64 MB; edit it by hand");
        let bytes = fs::read(path).map_err(|error| anyhow!("{error}; check its permissions"))?;
        let text = String::from_utf8(bytes).ok().context("it is not UTF-8; save it as UTF-8 and try again")?;
        let (has_bom, text) = (text.starts_with(BOM), text.trim_start_matches(BOM).to_owned());
        Ok(Self { text, path: path.to_owned(), has_bom, metadata: Some(metadata) })
    }

    pub fn replace(&self, text: &str) -> Result<()> {
        // A rename would succeed all the same.
        let is_read_only = self.metadata.as_ref().is_some_and(|metadata| metadata.permissions().readonly());
        ensure!(!is_read_only, "it is read-only; make it writable, or edit it by hand");
        let write = || -> std::io::Result<()> {
            self.path.parent().map(fs::create_dir_all).transpose()?;
            let bom = if self.has_bom { BOM } else { "" };
            tabwire_hub::files::write_atomically(&self.path, format!("{bom}{text}").as_bytes())?;
            let Some(earlier) = &self.metadata else { return Ok(()) };
            // It matters under sudo, which is also when it is allowed.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, chown};
                let _ = chown(&self.path, Some(earlier.uid()), Some(earlier.gid()));
            }
            fs::set_permissions(&self.path, earlier.permissions())
        };
        write().map_err(|error| anyhow!("{error}; check that you can write to its folder"))
    }
}

/// Where a link to a file that does not exist yet leads. A loop of links fails earlier, with another error.
fn end_of_links(path: &Path) -> PathBuf {
    fs::read_link(path).map_or_else(|_| path.to_owned(), |next| end_of_links(&path.with_file_name("").join(next)))
}
