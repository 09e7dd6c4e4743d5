//! Collects a command's output on one thread, until the command has ended.

use std::{
    io::{self, Read, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use super::{spawn::Outputs, state::Exit};
use crate::{Line, Stream, output::LineSplitter};

/// After this much silence, text without a line end counts as a line.
const PROMPT_AFTER: Duration = Duration::from_millis(500);
/// How long to wait for more after the end, since a daemon that the command left behind may hold its output open.
const DRAIN_LIMIT: Duration = Duration::from_secs(1);

enum Event {
    Printed(Stream, Vec<u8>),
    Exited(Exit),
}

pub(super) struct OutputReader {
    sender: SyncSender<Event>,
    events: Receiver<Event>,
    /// Whether to copy the bytes to this program's own output.
    echo: bool,
    /// Per stream: that output is closed, as by `| head`, and the command should find its own closed too.
    is_closed: Arc<[AtomicBool; 2]>,
}

impl OutputReader {
    pub fn start(outputs: Outputs, echo: bool) -> Self {
        let (sender, events) = mpsc::sync_channel(4);
        let is_closed = Arc::<[AtomicBool; 2]>::default();
        for (stream, mut output) in outputs {
            let (sender, is_closed) = (sender.clone(), is_closed.clone());
            thread::spawn(move || {
                let mut bytes = vec![0; 32 << 10];
                while let Ok(count @ 1..) = output.read(&mut bytes)
                    && !is_closed[stream as usize].load(Ordering::Relaxed)
                    && sender.send(Event::Printed(stream, bytes[..count].into())).is_ok()
                {}
            });
        }
        Self { sender, events, echo, is_closed }
    }

    pub fn exit_reporter(&self) -> impl FnOnce(Exit) + use<> {
        let sender = self.sender.clone();
        move |exit| drop(sender.send(Event::Exited(exit)))
    }

    pub fn run(self, mut on_lines: impl FnMut(Vec<Line>)) -> Exit {
        let Self { sender, events, echo, is_closed } = self;
        drop(sender);
        let mut splitters = [Stream::Stdout, Stream::Stderr].map(LineSplitter::new);
        let (mut exit, mut drain_time_left) = (None, DRAIN_LIMIT);
        loop {
            let began = Instant::now();
            let event = events.recv_timeout(if exit.is_some() { drain_time_left } else { PROMPT_AFTER });
            if exit.is_some() {
                drain_time_left = drain_time_left.saturating_sub(began.elapsed());
            }
            let lines = match &event {
                Ok(Event::Printed(stream, bytes)) => {
                    if echo && write_own(*stream, bytes).is_err() {
                        is_closed[*stream as usize].store(true, Ordering::Relaxed);
                    }
                    splitters[*stream as usize].feed(bytes)
                }
                Ok(Event::Exited(how)) => {
                    exit = Some(*how);
                    continue;
                }
                Err(_) => splitters.iter_mut().filter_map(LineSplitter::flush).collect(),
            };
            if !lines.is_empty() {
                on_lines(lines);
            }
            match (event, exit) {
                (Err(_), Some(exit)) => return exit,
                (Err(RecvTimeoutError::Disconnected), None) => return Exit::Code(1),
                _ => {}
            }
        }
    }
}

fn write_own(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    match stream {
        Stream::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        Stream::Stderr => io::stderr().write_all(bytes),
    }
}
