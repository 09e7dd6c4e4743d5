//! Messages from the in-page panel, kept until an agent has them, and the thread that the panel shows.

mod address;
mod delivery;
mod markup;
mod questions;
mod store;

pub use self::{
    address::Address,
    delivery::Delivery,
    markup::{Sanitised, sanitise},
    questions::Question,
    store::{Contents, Image, Inbox, StoredMessage},
};
