//! One file for each command.

pub mod call;
pub mod demo;
pub mod origins;
pub mod serve;
pub mod status;
pub mod stop;

use std::io::Write;

use tabwire_hub::text::one_line;

/// Prints lines that may hold a page's text. Unlike `println!`, it does not panic when the reader has gone.
pub fn say(text: &str) {
    let mut stdout = std::io::stdout().lock();
    for line in text.split('\n') {
        let _ = writeln!(stdout, "{}", one_line(line));
    }
}

pub fn complain(text: &str) {
    let _ = writeln!(std::io::stderr(), "tabwire: {}", one_line(text));
}

/// Resolves when the user or the system asks this process to end.
pub fn interrupted() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signals = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, signal(SignalKind::hangup())?)
    };
    #[cfg(windows)]
    let mut signals = {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        (ctrl_c()?, ctrl_break()?, ctrl_close()?)
    };
    Ok(async move {
        tokio::select! {
            _ = signals.0.recv() => {}
            _ = signals.1.recv() => {}
            _ = signals.2.recv() => {}
        }
    })
}
