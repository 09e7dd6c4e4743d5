//! A snapshot, as an outline.

mod lines;
mod tree;

pub use self::tree::Outline;
