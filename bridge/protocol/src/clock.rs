use std::time::{SystemTime, UNIX_EPOCH};

/// Milliseconds since 1970, as a page's `Date.now()` counts them.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as u64)
}

/// How many milliseconds a page's clock is ahead of the hub's: it may run in a virtual machine, or be faked by the app.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClockSkew(i64);

impl ClockSkew {
    /// A smaller difference may be only the time that the message took.
    const SMALLEST_MS: u64 = 1000;

    /// From the time in a message that has just arrived.
    pub fn measure(page_time: u64) -> Self {
        let ahead = page_time.checked_signed_diff(now()).unwrap_or_default();
        Self(if ahead.unsigned_abs() < Self::SMALLEST_MS { 0 } else { ahead })
    }

    pub fn hub_time(self, page_time: u64) -> u64 {
        page_time.saturating_sub_signed(self.0)
    }

    pub fn page_time(self, hub_time: u64) -> u64 {
        hub_time.saturating_add_signed(self.0)
    }
}
