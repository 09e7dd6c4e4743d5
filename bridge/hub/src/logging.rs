//! Logs go to stderr, and to a file a day in the home's `logs` folder.

use tabwire_protocol::home::Home;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

const DAYS_KEPT: usize = 7;

pub fn start(home: &Home) {
    let file = home.folder("logs").map_err(anyhow::Error::from).and_then(|folder| {
        let rotation = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
        Ok(rotation.filename_prefix("hub").filename_suffix("log").build(folder)?)
    });
    let problem = file.as_ref().err().map(ToString::to_string);
    // A hub outlives the launcher that reads its stderr, and reporting that failure on stderr would panic.
    let to_stderr = fmt::layer().with_writer(std::io::stderr).with_target(false).log_internal_errors(false);
    let to_file = file.ok().map(|file| fmt::layer().with_writer(file).with_target(false).log_internal_errors(false));
    // Libraries log whole messages, which may hold secrets.
    let ours = Targets::new().with_target("tabwire", tracing::Level::INFO);
    let _ = tracing_subscriber::registry().with(to_stderr).with(to_file).with(ours).try_init();
    if let Some(problem) = problem {
        tracing::warn!("no log file is kept: {problem}");
    }
}
