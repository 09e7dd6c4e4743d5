//! `tabwire run`: runs a command, and reports on it to whichever hub is running. The command never waits for a hub.

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
    process::ExitCode,
    sync::Arc,
    time::Duration,
};

use tabwire_hub::text::one_line;
use tabwire_protocol::{
    client::{Client, Error},
    control::{ProcessReport, Request},
    home::Home,
};
use tabwire_supervisor::{GRACE, Launch, Line, Output, Placement, Process, Stream, is_supervised, replace_with};
use tokio::sync::watch;

const RECONNECT_PERIOD: Duration = Duration::from_millis(500);
/// How long the hub has for the last report, once the command has ended.
const FINAL_REPORT_LIMIT: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Options {
    /// The command and its arguments, such as: npm run dev
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub async fn run(Options { command }: Options) -> anyhow::Result<ExitCode> {
    let words: Vec<_> = command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let (directory, environment) = (std::env::current_dir()?, std::env::vars_os().collect());
    let launch = Launch { command, directory, environment, placement: Placement::Foreground };
    // The outer supervisor already reports this command, which would otherwise be listed twice.
    if is_supervised() {
        let Err(error) = replace_with(&launch);
        return Ok(report_failed_start(&error));
    }
    let signals = signals::listen()?;
    let unsent = Arc::new(watch::Sender::new(Output::default()));
    let queue = unsent.clone();
    let keep = move |lines: Vec<Line>| {
        queue.send_modify(|output| lines.iter().for_each(|line| output.push(line.stream, &line.text)))
    };
    let process = match Process::start(&launch, keep) {
        Ok(process) => process,
        Err(error) => return Ok(report_failed_start(&error)),
    };

    let reporter = Reporter { process: &process, command: words.join(" "), unsent: &unsent };
    let deadline = async {
        process.exited().await;
        tokio::time::sleep(FINAL_REPORT_LIMIT).await;
    };
    let reporting = async {
        tokio::select! {
            () = reporter.run() => {}
            () = deadline => {}
        }
        process.exited().await
    };
    let exit = tokio::select! {
        exit = reporting => exit,
        never = signals::forward(signals, &process) => match never {},
    };
    // An `ExitCode` cannot hold every code of Windows.
    std::process::exit(exit.code())
}

/// Returns the code that a shell would.
fn report_failed_start(error: &io::Error) -> ExitCode {
    print_notice(&error.to_string());
    ExitCode::from(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
}

struct Reporter<'a> {
    process: &'a Process,
    command: String,
    unsent: &'a watch::Sender<Output>,
}

impl Reporter<'_> {
    /// Returns once the command has ended and the hub, if there is one, knows.
    async fn run(&self) {
        let home = match Home::from_env() {
            Ok(home) => home,
            Err(error) => return print_notice(&error.to_string()),
        };
        // Only the first try starts a hub: one that goes later may have been stopped on purpose.
        let mut hub = Client::connect_or_start(&home).await;
        let mut last_problem = String::new();
        loop {
            let problem = match async { self.serve_hub(&hub?).await }.await {
                Ok(()) => return,
                Err(Error::NoHub | Error::HubStopped) => {
                    "the hub has stopped; the proxy returns with the next one".into()
                }
                Err(error) => error.to_string(),
            };
            if problem != last_problem {
                print_notice(&problem);
                last_problem = problem;
            }
            if tokio::time::timeout(RECONNECT_PERIOD, self.process.exited()).await.is_ok() {
                return;
            }
            hub = Client::connect(&home).await;
        }
    }

    async fn serve_hub(&self, hub: &Client) -> Result<(), Error> {
        let stopping = async {
            hub.request_without_limit::<()>(Request::AwaitProcessStop).await?;
            print_notice("stopping, as asked through Tabwire");
            self.process.stop(GRACE).await;
            std::future::pending().await
        };
        tokio::select! {
            outcome = self.report(hub) => outcome,
            outcome = stopping => outcome,
        }
    }

    async fn report(&self, hub: &Client) -> Result<(), Error> {
        let (mut states, mut lines) = (self.process.state(), self.unsent.subscribe());
        let mut announced = None;
        loop {
            let state = states.borrow_and_update().clone();
            let mut output = Output::default();
            self.unsent.send_if_modified(|unsent| {
                output = std::mem::take(unsent);
                false
            });
            let report = ProcessReport {
                command: self.command.clone(),
                pid: self.process.pid,
                lines: output
                    .lines()
                    .into_iter()
                    .map(|(stream, text)| (stream == Stream::Stderr, text.into()))
                    .collect(),
                truncated: output.truncated,
                url: state.url,
                other_urls: state.other_urls,
                healthy: state.healthy,
                exit_code: state.exit.map(|exit| exit.code()),
            };
            let proxy: Option<Result<String, String>> =
                hub.request_without_limit(Request::ReportProcess { report }).await?;
            if state.exit.is_some() {
                return Ok(());
            }
            match &proxy {
                Some(Ok(url)) if proxy != announced => print_notice(&format!("open {url} to connect this app")),
                Some(Err(problem)) if proxy != announced => print_notice(&format!("no proxy: {problem}")),
                _ => {}
            }
            announced = proxy;
            tokio::select! {
                changed = states.changed() => changed.map_err(io::Error::other)?,
                _ = lines.changed() => {}
            }
        }
    }
}

/// The terminal may be in raw mode, where a line feed alone does not return to the first column.
fn print_notice(text: &str) {
    let end = if io::stderr().is_terminal() { "\r\n" } else { "\n" };
    let _ = io::stderr().write_all(format!("tabwire: {}{end}", one_line(text)).as_bytes());
}

#[cfg(unix)]
mod signals {
    use std::{convert::Infallible, io};

    use futures_util::future::select_all;
    use tabwire_supervisor::{Process, Signal, ignores_hangup};
    use tokio::signal::unix::{self, SignalKind};

    /// `None` stands for a change of the window's size.
    pub type Signals = Vec<(unix::Signal, Option<Signal>)>;

    pub fn listen() -> io::Result<Signals> {
        let kinds = [
            (SignalKind::hangup(), Some(Signal::Hangup)),
            (SignalKind::interrupt(), Some(Signal::Interrupt)),
            (SignalKind::quit(), Some(Signal::Quit)),
            (SignalKind::terminate(), Some(Signal::Terminate)),
            (SignalKind::user_defined1(), Some(Signal::User1)),
            (SignalKind::user_defined2(), Some(Signal::User2)),
            (SignalKind::window_change(), None),
        ];
        let handled = kinds.into_iter().filter(|&(kind, _)| kind != SignalKind::hangup() || !ignores_hangup());
        handled.map(|(kind, signal)| Ok((unix::signal(kind)?, signal))).collect()
    }

    pub async fn forward(mut signals: Signals, process: &Process) -> Infallible {
        loop {
            let index = select_all(signals.iter_mut().map(|(stream, _)| Box::pin(stream.recv()))).await.1;
            match signals[index].1 {
                Some(signal) => process.forward(signal),
                None => process.follow_window_size(),
            }
        }
    }
}

#[cfg(windows)]
mod signals {
    use std::{convert::Infallible, io, time::Duration};

    use tabwire_supervisor::Process;
    use tokio::signal::windows::{CtrlC, ctrl_c};

    /// The command gets Ctrl-C from the console, and decides whether that ends it.
    pub fn listen() -> io::Result<CtrlC> {
        ctrl_c()
    }

    /// No signal reports a new window size.
    pub async fn forward(_listening: CtrlC, process: &Process) -> Infallible {
        loop {
            tokio::time::sleep(Duration::from_millis(500)).await;
            process.follow_window_size();
        }
    }
}
