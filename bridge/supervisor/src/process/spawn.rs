//! Starts a command on pipes or in a pseudo-terminal.

use std::{
    ffi::OsString,
    io::{self, Read},
    path::PathBuf,
    process::{Command, Stdio},
};

use portable_pty::{Child, CommandBuilder};

use super::{
    launch::{Launch, MARK_VARIABLE, Placement, new_mark},
    state::Exit,
    terminal::{self, Terminal},
    tree::Tree,
};
use crate::Stream;

pub(super) type Outputs = Vec<(Stream, Box<dyn Read + Send>)>;

pub(super) struct Spawned {
    pub pid: u32,
    pub child: Box<dyn Child>,
    pub outputs: Outputs,
    pub terminal: Option<Terminal>,
    pub tree: Tree,
}

pub(super) fn spawn(launch: &Launch) -> io::Result<Spawned> {
    let mark = new_mark();
    let mut launch = launch.clone();
    launch.command[0] = find_program(&launch)?.into();
    launch.environment.push((MARK_VARIABLE.into(), mark.clone().into()));
    let in_pty = match launch.placement {
        Placement::Background { pty, .. } => pty,
        Placement::Foreground => terminal::is_interactive(),
    };
    let (mut child, outputs, terminal) = if in_pty { in_terminal(&launch)? } else { on_pipes(&launch)? };
    let pid = child.process_id().unwrap_or_default();
    match Tree::track(&*child, &mark, &launch) {
        Ok(tree) => Ok(Spawned { pid, child, outputs, terminal, tree }),
        Err(error) => child.kill().and_then(|()| child.wait()).and(Err(error)),
    }
}

/// Looks in the command's own PATH, and on Windows finds `npm.cmd` for `npm`.
pub(super) fn find_program(launch: &Launch) -> io::Result<PathBuf> {
    let program = &launch.command[0];
    let is_path = |name: &OsString| if cfg!(windows) { name.eq_ignore_ascii_case("PATH") } else { name == "PATH" };
    let path = launch.environment.iter().rfind(|(name, _)| is_path(name)).map(|(_, value)| value);
    which::which_in(program, path, &launch.directory).map_err(|_| {
        let name = program.display();
        if launch.directory.join(program).is_file() && PathBuf::from(program).components().count() > 1 {
            io::Error::new(io::ErrorKind::PermissionDenied, format!("{name} is not executable"))
        } else {
            io::Error::new(io::ErrorKind::NotFound, format!("{name} was not found; install it, or add it to PATH"))
        }
    })
}

type Started = (Box<dyn Child>, Outputs, Option<Terminal>);

fn on_pipes(launch: &Launch) -> io::Result<Started> {
    let mut command = Command::new(&launch.command[0]);
    command.args(&launch.command[1..]).current_dir(&launch.directory).env_clear().envs(launch.environment.clone());
    let ((stdout, stdout_writer), (stderr, stderr_writer)) = (io::pipe()?, io::pipe()?);
    let in_background = matches!(launch.placement, Placement::Background { .. });
    // After `2>&1`, only one pipe keeps the lines in order.
    let is_merged = !in_background && terminal::outputs_are_one();
    command.stderr(if is_merged { stdout_writer.try_clone()? } else { stderr_writer }).stdout(stdout_writer);
    if in_background {
        // Open and silent: Vite, esbuild and Tailwind quit when their input ends.
        command.stdin(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, NO_WINDOW);
        }
    }
    let outputs: Outputs = vec![(Stream::Stdout, Box::new(stdout)), (Stream::Stderr, Box::new(stderr))];
    Ok((Box::new(command.spawn()?), outputs, None))
}

fn in_terminal(launch: &Launch) -> io::Result<Started> {
    let mut command = CommandBuilder::from_argv(launch.command.clone());
    command.cwd(&launch.directory);
    command.env_clear();
    launch.environment.iter().for_each(|(name, value)| command.env(name, value));
    let (terminal, child, output) = Terminal::open(command, &launch.placement).map_err(io::Error::other)?;
    Ok((child, vec![(Stream::Stdout, output)], Some(terminal)))
}

pub(super) fn wait(child: &mut dyn Child) -> Exit {
    let Some(child) = child.downcast_mut::<std::process::Child>() else {
        return Exit::Code(child.wait().map_or(1, |status| status.exit_code().cast_signed()));
    };
    // Waiting would close it.
    let _input = child.stdin.take();
    let Ok(status) = child.wait() else { return Exit::Code(1) };
    #[cfg(unix)]
    if let Some(number) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Exit::Signal(number);
    }
    Exit::Code(status.code().unwrap_or(1))
}
