use std::{
    path::Path,
    process::{Command, Stdio},
};

/// git in a project, with no console window, and without the monitor program that a repository's config may name.
pub fn git_in(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(["-c", "core.fsmonitor=false"]).current_dir(folder).stdin(Stdio::null()).stderr(Stdio::null());
    #[cfg(windows)]
    {
        const NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut git, NO_WINDOW);
    }
    git
}
