//! One file for each command.

pub mod call;
pub mod demo;
pub mod doctor;
pub mod inbox;
pub mod origins;
pub mod proxy;
pub mod run;
pub mod serve;
pub mod setup;
pub mod status;
pub mod stop;

use std::io::Write;

pub use tabwire_hub::interrupted;
use tabwire_hub::text::one_line;

/// Prints lines that may hold a page's text. Unlike `println!`, it does not panic when the reader has gone.
pub fn say(text: &str) {
    let _ = try_say(text);
}

pub fn try_say(text: &str) -> std::io::Result<()> {
    let lines: Vec<_> = text.split('\n').map(one_line).collect();
    writeln!(std::io::stdout(), "{}", lines.join("\n"))
}

pub fn print_error(text: &str) {
    let _ = writeln!(std::io::stderr(), "tabwire: {}", one_line(text));
}
