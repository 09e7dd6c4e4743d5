//! Dev processes: those that the hub starts for agents, and those that `tabwire run` reports from a terminal.

mod list;
mod log;
mod process;
mod process_proxies;
mod scripts;
mod terminal;

pub use self::{
    list::Processes,
    process::{DevProcess, View},
    scripts::end_orphans,
    terminal::Terminal,
};
