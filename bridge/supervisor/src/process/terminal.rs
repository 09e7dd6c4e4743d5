//! A command's pseudo-terminal (ConPTY on Windows), and its link to the user's real one.

use std::{
    error::Error,
    io::{self, IsTerminal, Read, Write},
    sync::Arc,
    thread,
};

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use parking_lot::Mutex;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

use super::launch::Placement;

/// Wide, so that programs seldom break their lines.
const BACKGROUND_SIZE: PtySize = PtySize { rows: 50, cols: 240, pixel_width: 0, pixel_height: 0 };

type Master = Arc<Mutex<Box<dyn MasterPty + Send>>>;
type Input = Arc<Mutex<Box<dyn Write + Send>>>;
type Opened = (Terminal, Box<dyn Child>, Box<dyn Read + Send>);

pub(super) struct Terminal {
    master: Master,
    /// Dropping it would end the command's input.
    _input: Input,
    in_foreground: bool,
}

impl Terminal {
    pub fn open(command: CommandBuilder, placement: &Placement) -> Result<Opened, Box<dyn Error + Send + Sync>> {
        let in_foreground = matches!(placement, Placement::Foreground);
        let pair =
            portable_pty::native_pty_system().openpty(if in_foreground { window_size() } else { BACKGROUND_SIZE })?;
        let (output, mut input) = (pair.master.try_clone_reader()?, pair.master.take_writer()?);
        if cfg!(windows) && !in_foreground {
            // ConPTY asks where the cursor is, and shows nothing until it is told.
            input.write_all(b"\x1b[1;1R")?;
        }
        let child = pair.slave.spawn_command(command)?;
        let (master, input) = (Arc::new(Mutex::new(pair.master)), Arc::new(Mutex::new(input)));
        if in_foreground {
            #[cfg(windows)]
            use_escape_sequences()?;
            enable_raw_mode()?;
            let (master, input) = (master.clone(), input.clone());
            thread::spawn(move || relay_keys(&master, &input));
        }
        Ok((Self { master, _input: input, in_foreground }, child, output))
    }

    pub fn follow_window_size(&self) {
        let (master, size) = (self.master.lock(), window_size());
        if master.get_size().ok() != Some(size) {
            let _ = master.resize(size);
        }
    }

    /// Restores the user's terminal.
    pub fn release(&self) {
        if self.in_foreground {
            let _ = disable_raw_mode();
        }
    }
}

/// Whether keys, Ctrl-C among them, reach this program. They do not reach a shell's background job.
pub(super) fn has_keyboard() -> bool {
    #[cfg(unix)]
    return nix::unistd::tcgetpgrp(io::stdin()) == Ok(nix::unistd::getpgrp());
    #[cfg(windows)]
    io::stdin().is_terminal()
}

/// A pseudo-terminal would merge streams that the user has redirected.
pub(super) fn is_interactive() -> bool {
    has_keyboard() && io::stdout().is_terminal() && io::stderr().is_terminal()
}

/// Whether this program's stdout and stderr lead to the same file or pipe.
#[cfg(unix)]
pub(super) fn outputs_are_one() -> bool {
    use nix::sys::stat::{FileStat, fstat};
    let identity = |file: FileStat| (file.st_dev, file.st_ino);
    fstat(io::stdout()).map(identity) == fstat(io::stderr()).map(identity)
}

#[cfg(windows)]
pub(super) fn outputs_are_one() -> bool {
    use std::os::windows::io::AsRawHandle;
    io::stdout().as_raw_handle() == io::stderr().as_raw_handle()
}

/// Whether this program runs under `nohup`. If so it must not listen for SIGHUP, or its command would get it too.
#[cfg(unix)]
pub fn ignores_hangup() -> bool {
    use nix::libc::{SIG_IGN, SIGHUP, sigaction};
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut present: sigaction = std::mem::zeroed();
        sigaction(SIGHUP, std::ptr::null(), &raw mut present) == 0 && present.sa_sigaction == SIG_IGN
    }
}

fn window_size() -> PtySize {
    crossterm::terminal::size()
        .map_or_else(|_| PtySize::default(), |(cols, rows)| PtySize { rows, cols, ..BACKGROUND_SIZE })
}

fn relay_keys(master: &Master, input: &Input) {
    let mut keys = [0; 4096];
    while let Ok(count @ 1..) = io::stdin().read(&mut keys) {
        if !suspend_if_asked(&keys[..count], master) && input.lock().write_all(&keys[..count]).is_err() {
            return;
        }
    }
}

/// The user's shell cannot see the command's terminal, so on Ctrl-Z this program stops the command and then itself.
#[cfg(unix)]
fn suspend_if_asked(keys: &[u8], master: &Master) -> bool {
    use nix::{
        sys::signal::{Signal, killpg, raise},
        unistd::Pid,
    };
    const CTRL_Z: u8 = 0x1a;
    let group = master.lock().process_group_leader().map(Pid::from_raw);
    let Some(group) = group.filter(|_| keys == [CTRL_Z]) else { return false };
    let _ = killpg(group, Signal::SIGSTOP);
    let _ = disable_raw_mode();
    let _ = raise(Signal::SIGTSTP);
    // After `bg` the command runs on, and the next line stops this program until `fg`.
    let _ = killpg(group, Signal::SIGCONT);
    let _ = enable_raw_mode();
    true
}

#[cfg(windows)]
fn suspend_if_asked(_: &[u8], _: &Master) -> bool {
    false
}

/// ConPTY uses escape sequences both ways, which a console does only when asked.
#[cfg(windows)]
fn use_escape_sequences() -> io::Result<()> {
    use crossterm_winapi::{ConsoleMode, Handle};
    const VIRTUAL_TERMINAL_INPUT: u32 = 0x200;
    const VIRTUAL_TERMINAL_PROCESSING: u32 = 0x4;
    let (keys, screen) = (Handle::current_in_handle()?, Handle::current_out_handle()?);
    for (handle, flag) in [(keys, VIRTUAL_TERMINAL_INPUT), (screen, VIRTUAL_TERMINAL_PROCESSING)] {
        let console = ConsoleMode::from(handle);
        console.set_mode(console.mode()? | flag)?;
    }
    Ok(())
}
