use std::time::{SystemTime, UNIX_EPOCH};

/// Milliseconds since 1970, as a page's `Date.now()` counts them.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as u64)
}
