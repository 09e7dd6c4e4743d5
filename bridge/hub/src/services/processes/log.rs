//! A process's output, redacted as it arrives: in its own rings, and in its project's journal.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tabwire_journal::Source;
use tabwire_protocol::clock;
use tabwire_protocol::wire::events::{self, Event, ProcessEvent};
use tabwire_redact::{LineRedactor, Redactor};
use tabwire_supervisor::{Line, Output, Stream, looks_like_error};

use crate::{registry::Session, services::core::Core};

pub struct Log {
    core: Arc<Core>,
    redactor: Arc<Redactor>,
    source: Source,
    id: String,
    output: Mutex<Output>,
    streams: Mutex<[LineRedactor; 2]>,
}

impl Log {
    pub fn new(core: &Arc<Core>, starter: &Session, id: &str) -> Arc<Self> {
        let (output, streams) = Default::default();
        Arc::new(Self {
            core: core.clone(),
            redactor: core.redactor(starter.project.as_deref()),
            source: Source::Project(starter.project.clone()),
            id: id.into(),
            output,
            streams,
        })
    }

    pub fn output(&self) -> MutexGuard<'_, Output> {
        self.output.lock()
    }

    pub fn last_lines(&self, count: usize) -> Vec<String> {
        let output = self.output();
        let lines = output.lines();
        lines[lines.len().saturating_sub(count)..]
            .iter()
            .map(|(_, line)| tabwire_redact::text::cut(line, 300).into())
            .collect()
    }

    pub fn print(&self, lines: Vec<Line>) {
        for line in lines {
            // Under the output's lock, so that no rewrite comes between redacting a line and keeping it.
            let mut output = self.output();
            let text = self.streams.lock()[line.stream as usize].line(&self.redactor, &line.text);
            output.push(line.stream, &text);
            drop(output);
            let stream = match line.stream {
                Stream::Stdout => events::Stream::Stdout,
                Stream::Stderr => events::Stream::Stderr,
            };
            let is_error = looks_like_error(&text);
            self.record(ProcessEvent::Line { process: self.id.clone(), stream, text: text.into_owned(), is_error });
        }
    }

    pub fn ended(&self, exit_code: Option<i32>, crashed: bool) {
        self.record(ProcessEvent::Exit { process: self.id.clone(), code: exit_code, crashed });
    }

    fn record(&self, event: ProcessEvent) {
        self.core.journal.record(&self.source, clock::now(), Event::Process(event));
    }
}
