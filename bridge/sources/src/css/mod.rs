//! Reads stylesheets as they are written.

#[cfg(test)]
mod fuzz;
pub mod scan;
pub mod selectors;
pub mod sheet;
