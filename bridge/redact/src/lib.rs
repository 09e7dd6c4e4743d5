//! Replaces credentials with short, stable marks such as `[redacted:token:32ch:9f2c1a]`.

mod entered;
mod finding;
#[cfg(test)]
mod fuzz;
mod headers;
mod index;
mod json_text;
mod lines;
mod marker;
mod marks;
mod memory;
mod names;
mod pairs;
mod projects;
mod prose;
mod randomness;
mod redactor;
mod scan_budget;
mod scanner;
mod shapes;
mod structured;
mod syntax;
#[cfg(test)]
mod tests;
pub mod text;
mod values;

pub use lines::LineRedactor;
pub use memory::NewSecrets;
pub use projects::Redactors;
pub use redactor::Redactor;
pub use scanner::Scanner;

/// The kind in the mark of a secret field's value.
pub const FIELD_KIND: &str = values::PASSWORD;
