//! The owner-only folder that holds all of Tabwire's state.

use std::{
    fs::DirBuilder,
    io,
    path::{Path, PathBuf},
};

#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    /// `TABWIRE_HOME`, else `~/.tabwire`. No XDG variable counts, since MCP clients strip them.
    pub fn from_env() -> io::Result<Self> {
        let chosen = std::env::var_os("TABWIRE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let path = chosen
            .or_else(|| Some(directories::BaseDirs::new()?.home_dir().join(".tabwire")))
            .ok_or_else(|| io::Error::other("this user has no home folder; set TABWIRE_HOME"))?;
        Self::open(&path)
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        create_private_folder(&path).map_err(|error| {
            let advice = "set TABWIRE_HOME to a folder that you can write";
            io::Error::new(error.kind(), format!("cannot use {} ({error}); {advice}", path.display()))
        })?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// A folder inside the home, created on first use.
    pub fn folder(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.0.join(name);
        create_private_folder(&path)
            .map_err(|error| io::Error::new(error.kind(), format!("cannot create {} ({error})", path.display())))?;
        Ok(path)
    }
}

#[cfg(unix)]
fn create_private_folder(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
    const STICKY: u32 = 0o1000;
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    match path.metadata()?.permissions().mode() {
        mode if mode & STICKY != 0 => Err(io::Error::other("it is shared with other users")),
        mode if mode & 0o077 != 0 => std::fs::set_permissions(path, PermissionsExt::from_mode(mode & 0o700)),
        _ => Ok(()),
    }
}

/// A folder in the user's profile inherits its owner-only access list.
#[cfg(windows)]
fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).create(path)
}
