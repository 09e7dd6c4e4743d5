//! What a process printed, as plain lines.

mod lines;

use std::{collections::VecDeque, sync::LazyLock};

use regex::Regex;

pub(crate) use self::lines::LineSplitter;
pub use self::lines::{Line, Stream};

const RING_BYTES: usize = 256 << 10;

/// The latest 256 KB of each stream, so that a busy stdout never evicts stderr.
#[derive(Default)]
pub struct Output {
    rings: [Ring; 2],
    pushed: u64,
    /// Whether old lines were dropped.
    pub truncated: bool,
}

#[derive(Default)]
struct Ring {
    /// Each with its place among the lines of both streams.
    lines: VecDeque<(u64, Stream, Box<str>)>,
    bytes: usize,
}

impl Output {
    pub fn push(&mut self, stream: Stream, text: &str) {
        let ring = &mut self.rings[stream as usize];
        ring.bytes += text.len() + 1;
        ring.lines.push_back((self.pushed, stream, text.into()));
        self.pushed += 1;
        while ring.bytes > RING_BYTES
            && let Some((.., oldest)) = ring.lines.pop_front()
        {
            ring.bytes -= oldest.len() + 1;
            self.truncated = true;
        }
    }

    /// Replaces each line for which `rewrite` gives another.
    pub fn rewrite(&mut self, rewrite: impl Fn(&str) -> Option<String>) {
        for ring in &mut self.rings {
            for (.., text) in &mut ring.lines {
                if let Some(rewritten) = rewrite(text) {
                    ring.bytes = ring.bytes - text.len() + rewritten.len();
                    *text = rewritten.into();
                }
            }
        }
    }

    /// Both streams, in the order in which they arrived.
    pub fn lines(&self) -> Vec<(Stream, &str)> {
        let mut lines: Vec<_> = self.rings.iter().flat_map(|ring| &ring.lines).collect();
        lines.sort_by_key(|(place, ..)| place);
        lines.into_iter().map(|(_, stream, text)| (*stream, &**text)).collect()
    }
}

/// Judges by the words alone: many tools log routine messages to stderr, and errors to stdout.
pub fn looks_like_error(line: &str) -> bool {
    static NOT_AN_ERROR: LazyLock<Regex> = LazyLock::new(|| {
        let count_of_none = r"\b(0|no|without) (errors?|failed)|\b(errors?|failed)[:=] ?(0|null|nil|none|false)\b";
        let path_or_option = r"[^ ]*[/\\][^ ]*|[a-z_-]+\.[a-z]{1,6}\b|--?[a-z][a-z=-]*";
        let whole_line = r"^[^a-z]*(warn(ing)?\b|at |> ).*";
        Regex::new(&format!("{whole_line}|{count_of_none}|{path_or_option}").replace(r"\b", r"(?-u:\b)"))
            .expect("valid")
    });
    static ERROR_WORDS: LazyLock<Regex> = LazyLock::new(|| {
        let words = r"(error|exception)\b|\b(errors|fatal|panic|panicked|traceback|failed|eaddrinuse|eacces)\b";
        Regex::new(&format!("{words}|err!|[⨯✘]|module not found").replace(r"\b", r"(?-u:\b)")).expect("valid")
    });
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^ *[A-Za-z_.]+(Error|Exception)(:|$)").expect("valid"));
    let lower = line.to_ascii_lowercase();
    ERROR_WORDS.is_match(&lower)
        && (NAMED.is_match(line) || ERROR_WORDS.is_match(&NOT_AN_ERROR.replace_all(&lower, " ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(output: &Output) -> Vec<&str> {
        output.lines().into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn each_stream_keeps_its_own_latest_lines() {
        let mut output = Output::default();
        output.push(Stream::Stdout, "first");
        output.push(Stream::Stderr, "the cause");
        output.push(Stream::Stdout, "third");
        assert_eq!((texts(&output), output.truncated), (vec!["first", "the cause", "third"], false));
        (0..1000).for_each(|number| output.push(Stream::Stdout, &format!("{number:01023}")));
        let lines = texts(&output);
        assert_eq!((lines.len(), lines[0], output.truncated), (257, "the cause", true));
        assert!(lines[1].ends_with("744") && lines[256].ends_with("999"));
    }

    #[test]
    fn errors_are_told_from_routine_lines() {
        let errors = [
            "10:01:02 AM [vite] Internal server error: Failed to resolve import",
            "TypeError: Cannot read properties of undefined",
            " ⨯ ./app/page.tsx:4:1",
            "ERROR in ./src/index.js 3:0",
            "src/a.ts(3,1): error TS2304: Cannot find name 'x'.",
            "error[E0599]: no method named `x`",
            "Traceback (most recent call last):",
            "django.db.utils.OperationalError: no such table",
            "panic: runtime error",
            "npm ERR! missing script",
            "Found 10 errors.",
            "Module not found: Can't resolve './x'",
        ];
        let routine = [
            "Found 0 errors. Watching for file changes.",
            "test result: ok. 3 passed; 0 failed",
            "GET /api/error 200 in 3ms",
            "[vite] hmr update /src/error.tsx",
            "compiled ErrorBoundary and error.js",
            "> eslint --max-warnings 0 --log-level error",
            "warning: unused import `Error`",
            "    at new NodeError (node:internal/errors:405:5)",
            "request done error=null",
        ];
        assert_eq!(errors.iter().find(|line| !looks_like_error(line)), None);
        assert_eq!(routine.iter().find(|line| looks_like_error(line)), None);
    }
}
