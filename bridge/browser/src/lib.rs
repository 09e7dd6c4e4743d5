//! The drivers through which Tabwire reads a page and gives it input. Knows nothing of sessions, tabs or tools.

mod document;
mod driver;
mod feedthrough;
mod link;
mod page_script;
mod user_browser;

pub use self::{
    document::Document,
    driver::{ANSWER_TIME, Caller, Capabilities, CommandError, Driver, HistoryKind, InputOutcome, LONGEST_COMMAND},
    feedthrough::FeedthroughDriver,
    link::Link,
    page_script::PageScriptDriver,
    user_browser::open_in_browser,
};
