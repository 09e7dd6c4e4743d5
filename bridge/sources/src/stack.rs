//! The frames of a stack, as Chromium, Firefox or WebKit writes it.

use tabwire_protocol::wire::events::Event;

const MAX_FRAMES: usize = 60;

/// A position in a script as it was served. Lines and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frame<'a> {
    pub function: &'a str,
    pub url: &'a str,
    pub line: u32,
    pub column: u32,
    /// React called it to render or to handle an event, and calls no code that a hot update has replaced.
    pub is_fresh: bool,
}

/// Leaves out the message, and frames with no position in a script: native ones, and those of unnamed `eval` code.
pub(crate) fn frames(stack: &str) -> impl Iterator<Item = Frame<'_>> {
    // Only Chromium starts with the message, which may well hold an "@".
    let is_chromium = stack.lines().any(|line| line.starts_with("    at "));
    let is_fresh = ["renderWithHooks", "executeDispatch"].iter().any(|caller| stack.contains(caller));
    stack
        .lines()
        .filter_map(move |line| if is_chromium { chromium(line) } else { gecko_or_webkit(line) })
        .take(MAX_FRAMES)
        .map(move |frame| Frame { is_fresh, ..frame })
}

fn chromium(line: &str) -> Option<Frame<'_>> {
    let call = line.strip_prefix("    at ")?;
    let call = call.strip_prefix("async ").unwrap_or(call);
    let (function, position) = call.strip_suffix(')').and_then(|call| call.split_once(" (")).unwrap_or(("", call));
    frame(function, position)
}

fn gecko_or_webkit(line: &str) -> Option<Frame<'_>> {
    let (function, position) = line.split_once('@').filter(|(before, _)| !before.contains("://")).unwrap_or(("", line));
    // Firefox puts the cause of an asynchronous call before a star, and marks inner functions with "/<".
    frame(function.rsplit('*').next()?.trim_end_matches(['/', '<']), position)
}

fn frame<'a>(function: &'a str, position: &'a str) -> Option<Frame<'a>> {
    let (rest, column) = position.rsplit_once(':')?;
    let (url, line) = rest.rsplit_once(':')?;
    let from_zero = |number: &str| number.parse::<u32>().ok()?.checked_sub(1);
    let (scheme, _) = url.split_once("://")?;
    let is_evaluated = scheme.contains(' ') || url.contains(" > ");
    (!is_evaluated).then_some(Frame {
        function,
        url,
        line: from_zero(line)?,
        column: from_zero(column)?,
        is_fresh: false,
    })
}

/// An event's stacks, the one that says most about its cause first.
pub(crate) fn stacks_of(event: &Event) -> Vec<&str> {
    let stacks = match event {
        Event::Console(console) => [console.stack.as_deref(), console.caller.as_deref()],
        Event::Http(http) => [http.caller.as_deref(), None],
        _ => [None, None],
    };
    stacks.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(stack: &str) -> Vec<String> {
        frames(stack).map(|it| format!("{}|{}|{}|{}", it.function, it.url, it.line, it.column)).collect()
    }

    #[test]
    fn chromium_stacks() {
        let stack = "Error: mail me@http://a.test/x.js:1:1\nsecond line
    at Object.send [as go] (http://[::1]:5173/src/(shop)/a.jsx?t=1:12:5)
    at Array.map (<anonymous>)
    at eval (eval at run (http://a.test/b.js:1:1), <anonymous>:1:1)
    at async http://a.test/@fs/c.js:3:1
    at Note (webpack-internal:///(app-pages-browser)/./app/Note.jsx:9:7)";
        let expected = [
            "Object.send [as go]|http://[::1]:5173/src/(shop)/a.jsx?t=1|11|4",
            "|http://a.test/@fs/c.js|2|0",
            "Note|webpack-internal:///(app-pages-browser)/./app/Note.jsx|8|6",
        ];
        assert_eq!(read(stack), expected);
    }

    #[test]
    fn firefox_and_webkit_stacks() {
        let stack = "send/<@http://a.test/@fs/a.js:12:5\nasync*main@http://a.test/b.js:2:2\nmap@[native code]
@http://a.test/b.js line 2 > eval:1:1\nglobal code@http://a.test/:7:9\nhttp://a.test/@fs/c.js:1:1\nx@http://a.test/d.js:0:0";
        let expected = [
            "send|http://a.test/@fs/a.js|11|4",
            "main|http://a.test/b.js|1|1",
            "global code|http://a.test/|6|8",
            "|http://a.test/@fs/c.js|0|0",
        ];
        assert_eq!(read(stack), expected);
    }
}
