pub mod journal;
pub mod redact;
