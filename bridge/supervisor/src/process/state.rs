//! What is known about a running or ended command.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// The app's URL. It is unset while the tree may still start a better server than those in `other_urls`.
    pub url: Option<String>,
    pub other_urls: Vec<String>,
    /// Whether the last health check found `url` still served.
    pub healthy: bool,
    /// Set once the tree is gone and its last line was delivered.
    pub exit: Option<Exit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

/// The living processes that a command has started.
#[derive(Default)]
pub(super) struct Members {
    /// Those that end with it.
    pub own: Vec<u32>,
    /// Shared programs and what runs inside them. They are sent no signal.
    pub shared: Vec<u32>,
}

impl Exit {
    /// As a shell reports it.
    pub fn code(self) -> i32 {
        match self {
            Self::Code(code) => code,
            Self::Signal(number) => 128 + number,
        }
    }
}
