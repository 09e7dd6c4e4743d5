//! One page load, with the driver that reaches it.

use tabwire_protocol::wire::commands::PageCommand;
use tokio_util::sync::CancellationToken;

use crate::driver::{self, Caller, CommandError, Driver};

pub struct Document {
    /// Tells this page load from the tab's others. It stays the same when the page reconnects.
    pub id: String,
    pub driver: Box<dyn Driver>,
    /// Cancelled when the connection has closed, or to close it.
    pub closed: CancellationToken,
}

impl Document {
    pub async fn ask<C: PageCommand>(&self, caller: Caller<'_>, command: &C) -> Result<C::Output, CommandError> {
        driver::ask(&*self.driver, caller, command).await
    }
}
