//! All that a tool can reach. The hub itself stays private to this module.

mod call;
mod conversation;
mod network_causes;
mod services;
mod tab_choice;

pub use self::{call::Call, services::Unreported};
