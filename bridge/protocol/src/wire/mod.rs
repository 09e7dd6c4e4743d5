//! What a page and the hub say to each other, as JSON text frames. `../../ts` holds the generated TypeScript.

pub mod acting;
pub mod audit;
pub mod commands;
pub mod events;
#[cfg(test)]
mod fuzz;
pub mod link;
pub mod mocks;
pub mod network;
pub mod panel;
pub mod reading;
pub mod source;
