//! Opens a URL in the user's browser.

use std::{io, process::Stdio};

use tabwire_protocol::variables::Environment;

/// Uses the program in `BROWSER`, else the system's choice, with the environment of whoever asked.
pub async fn open_in_browser(url: &str, environment: &Environment) -> io::Result<()> {
    let (url, environment) = (url.to_owned(), environment.clone());
    tokio::task::spawn_blocking(move || start_browser(&url, &environment)).await?
}

fn start_browser(url: &str, environment: &Environment) -> io::Result<()> {
    let commands = match environment.0.get("BROWSER").filter(|program| !program.is_empty()) {
        Some(program) => vec![open::with_command(url, program)],
        None if lacks_display(environment) => return Err(io::Error::other("there is no display")),
        None => open::commands(url),
    };
    let mut failure = io::Error::other("no program opens URLs");
    for mut command in commands {
        command.envs(&environment.0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // A browser that this starts must outlive a Ctrl-C in the terminal.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        match tokio::process::Command::from(command).spawn() {
            Ok(_) => return Ok(()),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// MCP clients may strip the display's variables, so this process's own count too.
fn lacks_display(environment: &Environment) -> bool {
    let is_set = |name: &&str| environment.0.contains_key(*name) || std::env::var_os(name).is_some();
    cfg!(target_os = "linux") && !["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].iter().any(is_set)
}
