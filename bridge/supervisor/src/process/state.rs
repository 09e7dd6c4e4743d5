//! What is known about a running or ended command.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub url: Option<String>,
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

impl Exit {
    /// As a shell reports it.
    pub fn code(self) -> i32 {
        match self {
            Self::Code(code) => code,
            Self::Signal(number) => 128 + number,
        }
    }
}
