//! Logs go to stderr, and to a file a day in the home's `logs` folder. `TABWIRE_LOG` sets the level.

use tabwire_protocol::home::Home;
use tracing_appender::{
    non_blocking::{NonBlockingBuilder, WorkerGuard},
    rolling::{RollingFileAppender, Rotation},
};
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

const DAYS_KEPT: usize = 7;
const QUEUED_LINES: usize = 512;

/// Lines for the file are written by a thread of their own, until the returned guard is dropped.
#[must_use]
pub fn start(home: &Home) -> Option<WorkerGuard> {
    let file = home.folder("logs").map_err(anyhow::Error::from).and_then(|folder| {
        let rotation = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
        Ok(rotation.filename_prefix("hub").filename_suffix("log").build(folder)?)
    });
    let problem = file.as_ref().err().map(ToString::to_string);
    // A hub outlives the launcher that reads its stderr, and reporting that failure on stderr would panic.
    let to_stderr = fmt::layer().with_writer(std::io::stderr).with_target(false).log_internal_errors(false);
    let queued = |file| NonBlockingBuilder::default().buffered_lines_limit(QUEUED_LINES).finish(file);
    let (file, guard) = file.ok().map(queued).unzip();
    let to_file = file.map(|file| fmt::layer().with_writer(file).with_target(false).log_internal_errors(false));
    let level = std::env::var("TABWIRE_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(tracing::Level::INFO);
    // Libraries log whole messages, which may hold secrets.
    let ours = Targets::new().with_target("tabwire", level);
    let _ = tracing_subscriber::registry().with(to_stderr).with(to_file).with(ours).try_init();
    if let Some(problem) = problem {
        tracing::warn!("no log file is kept: {problem}");
    }
    guard
}
