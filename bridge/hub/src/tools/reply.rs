//! What a tool answers. `output` then redacts it and fits it into the size limit.

use serde_json::Value;

/// The most text, in bytes, that a reply carries.
pub const REPLY_LIMIT: usize = 24_000;
/// What the first block may take of it.
pub const BODY_LIMIT: usize = 22_000;

#[must_use]
pub struct Reply {
    pub(super) body: Body,
    pub(super) body_limit: usize,
    pub(super) notes: Vec<String>,
    pub(super) images: Vec<(String, String)>,
    pub(super) left_out: Option<String>,
    pub(super) is_error: bool,
}

pub(super) enum Body {
    Json(Value),
    Items(Vec<Value>, Part),
    Lines(Vec<String>, Part),
    Prepared(String),
}

/// Where some items stand in the whole that they came from.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// The offset of the first one.
    pub first: usize,
    pub total: usize,
}

impl Reply {
    fn of(body: Body) -> Self {
        Self { body, body_limit: BODY_LIMIT, notes: Vec::new(), images: Vec::new(), left_out: None, is_error: false }
    }

    /// One JSON value. If it is too large, its longest strings and lists are cut.
    pub fn json(value: Value) -> Self {
        Self::of(Body::Json(value))
    }

    /// A JSON array of as many of the items as fit. The output says at which offset the rest begins.
    pub fn items(items: Vec<Value>, part: Part) -> Self {
        Self::of(Body::Items(items, part))
    }

    /// As [`Self::items`], for plain lines.
    pub fn lines(lines: Vec<String>, part: Part) -> Self {
        Self::of(Body::Lines(lines, part))
    }

    /// Plain lines that are the whole answer.
    pub fn text(lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let lines: Vec<String> = lines.into_iter().map(Into::into).collect();
        let total = lines.len();
        Self::lines(lines, Part { first: 0, total })
    }

    /// Text that is already redacted, safe and within [`BODY_LIMIT`], such as JSON made from the journal.
    pub fn prepared(text: String) -> Self {
        Self::of(Body::Prepared(text))
    }

    /// Lets the first block have this many bytes.
    pub fn with_body_limit(mut self, bytes: usize) -> Self {
        self.body_limit = bytes;
        self
    }

    /// Adds a plain line to the second block. It cannot become two.
    pub fn note(self, line: impl Into<String>) -> Self {
        self.notes([line.into()])
    }

    pub fn notes(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(lines);
        self
    }

    /// `data` is Base64.
    pub fn image(mut self, data: String, mime_type: impl Into<String>) -> Self {
        self.images.push((data, mime_type.into()));
        self
    }

    /// For a tool that made its own cut: what it left out and how to get it, as the last block.
    pub fn left_out(mut self, notice: Option<String>) -> Self {
        self.left_out = notice;
        self
    }

    /// Marks a failure that has more to tell than one message.
    pub fn failed(mut self) -> Self {
        self.is_error = true;
        self
    }
}

impl From<anyhow::Error> for Reply {
    fn from(error: anyhow::Error) -> Self {
        Self::text([format!("{error:#}")]).failed()
    }
}
