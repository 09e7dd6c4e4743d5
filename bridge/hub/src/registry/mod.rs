//! Sessions, tabs, origins and which of them belong together. It does no I/O.

mod approval;
mod origin;
mod origins;
mod pairing;
mod pause_rules;
mod pauses;
mod ports;
mod route;
mod session;
mod sessions;
mod settings;
mod state;
mod tab;
mod tabs;
#[cfg(test)]
mod tests;

pub use self::{
    approval::RELOAD_TIME,
    origin::Origin,
    pauses::PausedTabs,
    route::Route,
    session::{Registration, Session},
    settings::Settings,
    state::Registry,
    tab::{Page, RETURN_TIME, Tab},
    tabs::NewTab,
};
