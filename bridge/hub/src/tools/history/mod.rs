//! Tools that read the journal, and the one that mocks what it records.

mod export;
mod filter;
#[cfg(test)]
mod fuzz;
mod get_console_logs;
mod get_network_requests;
mod get_timeline;
mod mock_network;
mod ranked_page;

use super::definition::Definition;

pub fn tools() -> Vec<Definition> {
    vec![
        Definition::of::<get_console_logs::GetConsoleLogs>(),
        Definition::of::<get_network_requests::GetNetworkRequests>(),
        Definition::of::<get_timeline::GetTimeline>(),
        Definition::of::<mock_network::MockNetwork>(),
    ]
}
