//! The running proxies, and the traffic that they record.

mod hidden_details;
mod list;
mod owner;
mod request_dedup;
mod running;
mod traffic;

pub use tabwire_proxy::{Identity, Options};

pub use self::{
    list::Proxies,
    running::RunningProxy,
    traffic::{is_hidden, seen_only_by_proxy},
};
