//! A process's output, redacted as it arrives: in its own rings, and in its project's journal.

use std::{borrow::Cow, sync::Arc};

use parking_lot::{Mutex, MutexGuard};
use tabwire_journal::Source;
use tabwire_protocol::clock;
use tabwire_protocol::wire::events::{self, Event, ProcessEvent};
use tabwire_redact::Redactor;
use tabwire_supervisor::{Line, Output, Stream, looks_like_error};

use crate::{registry::Session, services::core::Core};

pub struct Log {
    core: Arc<Core>,
    redactor: Arc<Redactor>,
    source: Source,
    id: String,
    output: Mutex<Output>,
    /// Per stream: a private key has begun, whose lines look harmless one by one.
    in_key: Mutex<[bool; 2]>,
}

impl Log {
    pub fn new(core: &Arc<Core>, starter: &Session, id: &str) -> Arc<Self> {
        let (output, in_key) = Default::default();
        Arc::new(Self {
            core: core.clone(),
            redactor: core.redactor(starter.project.as_deref()),
            source: Source::Project(starter.project.clone()),
            id: id.into(),
            output,
            in_key,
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
            let text = self.redacted(&line);
            self.output().push(line.stream, &text);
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

    fn redacted<'a>(&self, Line { stream, text }: &'a Line) -> Cow<'a, str> {
        let in_key = &mut self.in_key.lock()[*stream as usize];
        // Tools such as concurrently put a prefix before each line.
        let last_word = text.rsplit(' ').next().unwrap_or(text);
        if *in_key && last_word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)) {
            return text.replace(last_word, &self.redactor.mark("key", last_word)).into();
        }
        *in_key = text.contains("-----BEGIN") && text.ends_with("PRIVATE KEY-----");
        self.redactor.text(text)
    }

    fn record(&self, event: ProcessEvent) {
        self.core.journal.record(&self.source, clock::now(), Event::Process(event));
    }
}
