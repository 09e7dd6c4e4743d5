//! The tools. Each one's name, description, schema, hints and handler stand together in its own file.
//!
//! A tool reaches the hub only through its `context`. `actions` runs what acts on a page, and `format` words the replies.

mod acting;
mod actions;
mod arguments;
mod audit;
mod catalog;
mod context;
mod conversation;
mod definition;
mod dispatch;
mod format;
mod history;
mod info;
mod orientation;
mod output;
mod reading;
mod reference;
mod reply;
mod schema;
mod serving;
#[cfg(test)]
pub mod testing;

pub use self::{
    catalog::{all, named},
    definition::Definition,
    dispatch::call,
    format::user_message::{NO_MESSAGES, compose_user_message},
    info::Effect,
    orientation::GUIDE,
    reference::reference,
};
