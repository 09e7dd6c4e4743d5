//! From a stack, an element or a CSS rule to the line of the project that is to blame. When unsure, the file alone.
//!
//! It is handed a page's scripts and returns data. The wording is the caller's.

mod cache;
mod code;
mod css;
mod documents;
mod element;
mod fetch;
mod ingest;
mod lookup;
mod names;
mod page;
mod place;
mod project;
mod rules;
mod script;
mod served_page;
mod stack;
mod template;
mod vendored;
mod versions;
mod written;

pub use self::{
    cache::Sources,
    element::ElementSource,
    fetch::may_fetch,
    lookup::{AppStack, Blame, Lookup},
    page::Page,
    place::{Doubt, Place},
};
