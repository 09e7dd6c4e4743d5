//! Finds and reads a project's manifests.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

pub(super) const MANIFEST_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{}{}: {problem}", file.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ProjectError {
    file: PathBuf,
    line: Option<usize>,
    problem: String,
}

impl ProjectError {
    pub(super) fn new(file: &Path, line: Option<usize>, problem: impl Into<String>) -> Self {
        Self { file: file.into(), line, problem: problem.into() }
    }
}

/// `folder`, then each folder above it that is still inside `root`.
pub(super) fn up_to_root<'a>(folder: &'a Path, root: &'a Path) -> impl Iterator<Item = &'a Path> {
    folder.ancestors().take_while(move |&above| above == folder || above.starts_with(root))
}

/// The tool that goes with the first of these files in `folder`.
pub(super) fn tool_by_file(folder: &Path, files: &[(&str, &'static str)]) -> Option<&'static str> {
    files.iter().find(|(file, _)| folder.join(file).is_file()).map(|&(_, tool)| tool)
}

/// `None` where there is no such file.
pub(super) fn read_text(file: &Path, limit: u64) -> Result<Option<String>, ProjectError> {
    if !file.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| ProjectError::new(file, None, format!("cannot be read ({error})")))?;
    if bytes.len() as u64 > limit {
        return Err(ProjectError::new(file, None, format!("is over the limit of {} KB; shorten it", limit >> 10)));
    }
    Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
