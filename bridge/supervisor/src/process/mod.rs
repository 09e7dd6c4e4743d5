//! A running command: its tree of processes, its output, the URL that it serves and its end.

mod announcement;
mod launch;
mod nesting;
mod output_reader;
mod probe;
mod server_watch;
mod shared_programs;
mod spawn;
mod state;
mod terminal;
#[cfg(all(test, unix))]
mod tests;
#[cfg_attr(unix, path = "tree_unix.rs")]
#[cfg_attr(windows, path = "tree_windows.rs")]
mod tree;

use std::{
    io,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use sysinfo::ProcessRefreshKind;
use tokio::sync::watch;

#[cfg(unix)]
pub use self::terminal::ignores_hangup;
pub use self::{
    launch::{Launch, Placement, Signal},
    nesting::{is_supervised, replace_with},
    state::{Exit, State},
    tree::end_orphans,
};
use self::{output_reader::OutputReader, server_watch::ServerWatch, state::Members, terminal::Terminal, tree::Tree};
use crate::{Line, table};

/// How long a tree has between SIGTERM and SIGKILL.
pub const GRACE: Duration = Duration::from_secs(5);
/// With less time than this left, a tree is killed at once.
const SHORTEST_GRACE: Duration = Duration::from_secs(3);

pub struct Process {
    pub pid: u32,
    tree: Arc<Tree>,
    terminal: Arc<Option<Terminal>>,
    state: watch::Receiver<State>,
}

impl Process {
    /// Starts the command. `on_lines` is called on a thread of its own, and may block: the command then waits.
    pub fn start(launch: &Launch, mut on_lines: impl FnMut(Vec<Line>) + Send + 'static) -> io::Result<Self> {
        let spawn::Spawned { pid, mut child, outputs, terminal, tree } = spawn::spawn(launch)?;
        let (tree, terminal) = (Arc::new(tree), Arc::new(terminal));
        let (publish, state) = watch::channel(State::default());
        let in_background = matches!(launch.placement, Placement::Background { .. });

        let (printed, announcements) = mpsc::sync_channel(256);
        let server = ServerWatch::new(tree.clone(), publish.clone());
        thread::spawn(move || server.run(&announcements));

        let reader = OutputReader::start(outputs, !in_background);
        let (report_exit, leftovers) = (reader.exit_reporter(), tree.clone());
        thread::spawn(move || {
            let exit = spawn::wait(&mut *child);
            if in_background {
                leftovers.end(GRACE);
            }
            report_exit(exit);
        });

        let used_terminal = terminal.clone();
        thread::spawn(move || {
            let exit = reader.run(|lines| {
                for announcement in lines.iter().filter_map(|line| announcement::announcement(&line.text)) {
                    let _ = printed.try_send(announcement);
                }
                on_lines(lines);
            });
            used_terminal.iter().for_each(Terminal::release);
            publish.send_modify(|state| state.exit = Some(exit));
        });
        Ok(Self { pid, tree, terminal, state })
    }

    pub fn state(&self) -> watch::Receiver<State> {
        self.state.clone()
    }

    pub async fn exited(&self) -> Exit {
        let exit = self.state().wait_for(|state| state.exit.is_some()).await.ok().and_then(|state| state.exit);
        exit.unwrap_or(Exit::Code(1))
    }

    /// The processor time that the tree's living processes have used.
    pub async fn cpu_time(&self) -> Duration {
        let tree = self.tree.clone();
        let measure = move || {
            let Members { own, shared } = tree.members();
            table::of(
                [own, shared].concat(),
                ProcessRefreshKind::nothing().with_cpu(),
                sysinfo::Process::accumulated_cpu_time,
            )
        };
        Duration::from_millis(tokio::task::spawn_blocking(measure).await.unwrap_or_default().iter().sum())
    }

    /// Ends the whole tree: SIGTERM, then SIGKILL after 5 s or when `time_left` is up; at once if that is under 3 s.
    pub async fn stop(&self, time_left: Duration) -> Exit {
        let grace = if time_left < SHORTEST_GRACE { Duration::ZERO } else { time_left.min(GRACE) };
        if self.state.borrow().exit.is_none() {
            let tree = self.tree.clone();
            let _ = tokio::task::spawn_blocking(move || tree.end(grace)).await;
        }
        self.exited().await
    }

    /// Passes on a signal that this program received, unless the keyboard sent it to the command as well.
    pub fn forward(&self, signal: Signal) {
        let shares_keyboard = self.terminal.is_none() && terminal::has_keyboard();
        if !(shares_keyboard && matches!(signal, Signal::Interrupt | Signal::Quit)) {
            self.tree.signal(signal);
        }
    }

    /// Gives the command's terminal the present size of this program's.
    pub fn follow_window_size(&self) {
        self.terminal.iter().for_each(Terminal::follow_window_size);
    }
}
