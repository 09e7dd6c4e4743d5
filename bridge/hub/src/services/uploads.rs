//! Reads the files that an `upload` step hands to a page. A page can send them anywhere, so only files that are part of
//! the session's project qualify.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use tabwire_protocol::wire::acting::UploadedFile;
use tabwire_redact::text::quote;
use tabwire_supervisor::git_in;
use tokio::io::AsyncReadExt;

use crate::registry::Session;

/// For all of a call's files together.
const MAX_BYTES: u64 = 10 << 20;
const MAX_FILES: usize = 20;

pub struct Uploads<'a> {
    session: &'a Session,
    bytes_left: u64,
}

impl<'a> Uploads<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, bytes_left: MAX_BYTES }
    }

    /// One path a line, each absolute or from the session's working directory.
    pub async fn read(&mut self, paths: &str) -> Result<Vec<UploadedFile>> {
        let paths: Vec<_> = paths.lines().map(str::trim).filter(|path| !path.is_empty()).collect();
        ensure!((1..=MAX_FILES).contains(&paths.len()), "upload takes 1 to {MAX_FILES} paths, one on each line.");
        let mut files = Vec::new();
        for path in paths {
            let file = self.read_one(Path::new(path)).await;
            files.push(file.with_context(|| format!("{} cannot be uploaded", quote(path, 200)))?);
        }
        Ok(files)
    }

    async fn read_one(&mut self, given: &Path) -> Result<UploadedFile> {
        const NEXT: &str = "Use an ordinary file of the project.";
        let project = (self.session.project.as_deref())
            .context("this session has no project. Start the agent in the project's folder.")?;
        let path = dunce::canonicalize(self.session.directory.join(given))
            .map_err(|error| anyhow::anyhow!("{}. Give its path from the working directory.", error.kind()))?;
        let Ok(inside) = path.strip_prefix(project) else { bail!("it is outside the project. {NEXT}") };
        let is_hidden = inside.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
        ensure!(!is_hidden, "it is a dotfile, or in a dot-folder. {NEXT}");
        ensure!(path.is_file(), "it is not a regular file. {NEXT}");
        ensure!(!is_ignored(project, &path).await?, "git ignores it. {NEXT}");

        let mut bytes = Vec::new();
        tokio::fs::File::open(&path).await?.take(self.bytes_left + 1).read_to_end(&mut bytes).await?;
        self.bytes_left = (self.bytes_left.checked_sub(bytes.len() as u64))
            .with_context(|| format!("a call uploads at most {} MB. Use a smaller file.", MAX_BYTES >> 20))?;
        let name = given.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mime = mime_guess::from_path(&name).first_raw().unwrap_or_default().into();
        Ok(UploadedFile { name, mime, base64: BASE64_STANDARD.encode(bytes) })
    }
}

/// Asks each repository around the file about the next one in, since git does not look into a nested repository.
async fn is_ignored(project: &Path, file: &Path) -> Result<bool> {
    let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(project));
    let mut inner = file;
    for repository in folders.filter(|folder| folder.join(".git").exists()) {
        let mut git = git_in(repository);
        git.args(["check-ignore", "--quiet", "--"]).arg(Path::new(".").join(inner.strip_prefix(repository)?));
        let status = tokio::task::spawn_blocking(move || git.status()).await?;
        match status.ok().and_then(|status| status.code()) {
            Some(0) => return Ok(true),
            Some(1) => inner = repository,
            _ => bail!("git could not say whether it is ignored. Check that `git status` works in the project."),
        }
    }
    Ok(false)
}
