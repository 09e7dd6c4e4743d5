//! Turns the bytes that a program writes to a terminal into plain lines.

/// A longer line goes on in the next.
const LINE_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// A line without colour codes or its line end.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub stream: Stream,
    pub text: String,
}

pub(crate) struct LineSplitter {
    stream: Stream,
    decoder: encoding_rs::Decoder,
    unfinished: String,
}

impl LineSplitter {
    pub fn new(stream: Stream) -> Self {
        Self { stream, decoder: encoding_rs::UTF_8.new_decoder_with_bom_removal(), unfinished: String::new() }
    }

    /// The lines that these bytes complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Line> {
        // A byte that is not UTF-8 becomes three, and up to three may be left from the last call.
        self.unfinished.reserve(3 * (bytes.len() + 3));
        let _ = self.decoder.decode_to_string(bytes, &mut self.unfinished, false);
        let mut lines = Vec::new();
        let mut rest = self.unfinished.as_str();
        loop {
            let (line, after) = match rest.split_once('\n') {
                Some((line, after)) if line.len() <= LINE_BYTES => (line, after),
                _ if rest.len() > LINE_BYTES => rest.split_at(rest.floor_char_boundary(LINE_BYTES)),
                _ => break,
            };
            lines.extend(self.plain(line));
            rest = after;
        }
        self.unfinished = rest.into();
        lines
    }

    /// A prompt, or final output without a line end.
    pub fn flush(&mut self) -> Option<Line> {
        let rest = std::mem::take(&mut self.unfinished);
        self.plain(&rest)
    }

    /// Blank lines and bare spinners are dropped.
    fn plain(&self, raw: &str) -> Option<Line> {
        let shown = if raw.contains(char::is_control) { &last_state(raw)? } else { raw };
        has_content(shown).then(|| Line { stream: self.stream, text: shown.trim_end().into() })
    }
}

/// Progress bars return to the first column and draw again.
fn last_state(raw: &str) -> Option<String> {
    let states = raw.rsplit('\r').flat_map(|state| state.rsplit("\x1b[1G"));
    let mut text =
        states.map(|state| anstream::adapter::strip_str(state).to_string()).find(|text| has_content(text))?;
    text.retain(|character| character == '\t' || !character.is_control());
    Some(text)
}

/// Spinners are drawn in Braille.
fn has_content(text: &str) -> bool {
    text.contains(|character: char| !character.is_whitespace() && !('\u{2800}'..='\u{28ff}').contains(&character))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tabwire_fuzz::fuzz;

    use super::*;

    fn split(bytes: &[u8], chunk: usize) -> Vec<String> {
        let mut splitter = LineSplitter::new(Stream::Stdout);
        let mut lines: Vec<_> = bytes.chunks(chunk).flat_map(|bytes| splitter.feed(bytes)).collect();
        lines.extend(splitter.flush());
        lines.into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn lines_read_as_a_terminal_shows_them() {
        let printed = "\x1b[32m➜\x1b[39m http://localhost:\x1b[1m5173\x1b[22m/\r\n\n⠙\n10%\r100%\r\n\x1b]0;open title\nnext\x07\nName? ";
        assert_eq!(split(printed.as_bytes(), 1), ["➜ http://localhost:5173/", "100%", "next", "Name?"]);
        assert_eq!(split(b"caf\xe9\n", 9), ["caf\u{fffd}"]);
    }

    #[test]
    fn an_endless_line_is_broken_between_characters() {
        let printed = format!("x{}", "😀".repeat(10_000));
        let lines = split(printed.as_bytes(), 4096);
        assert_eq!((lines.len(), lines.concat()), (3, printed));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn chunking_changes_nothing_and_no_control_code_survives(bytes: Vec<u8>, chunk in 1..9usize) {
            let lines = split(&bytes, chunk);
            prop_assert_eq!(&lines, &split(&bytes, 1000));
            prop_assert!(lines.concat().chars().all(|character| character == '\t' || !character.is_control()));
        }
    }

    #[test]
    fn fuzz_output() {
        let samples = ["\x1b[32m➜\x1b[39m Error: a.js failed\r\n⠙\n10%\r100%\x1b]0;title\x07\n\x1bPq\x1b\\ 0 errors"];
        fuzz(&samples, "\x1b[|\x1b]|\x1bP|\x1b[1G|\x07|\u{9b}|m|;|⠙|error|a|-|/|.", |printed| {
            let lines = split(printed.as_bytes(), 4096);
            assert_eq!(lines, split(printed.as_bytes(), 1 + printed.len() / 200));
            let mut output = crate::Output::default();
            for line in &lines {
                assert!(line.len() <= LINE_BYTES && str::from_utf8(line.as_bytes()).is_ok());
                assert!(line.chars().all(|character| character == '\t' || !character.is_control()));
                output.push(if crate::looks_like_error(line) { Stream::Stderr } else { Stream::Stdout }, line);
            }
            assert!(output.lines().iter().map(|(_, text)| text).eq(&lines));
        });
    }
}
