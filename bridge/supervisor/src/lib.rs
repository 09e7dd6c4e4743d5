//! Project detection and supervised process trees. Knows nothing of the hub or of MCP.

mod ports;

pub use ports::directory_serving;
