use std::process::ExitCode;

use serde_json::Map;
use tabwire_hub::{LONGEST_COMMAND, NO_MESSAGES};
use tabwire_protocol::{
    client::{Client, Error},
    control::{Block, Request, ToolOutput},
    home::Home,
};

use super::call::print_output;

#[derive(clap::Args)]
pub struct Options {
    /// Wait until there is a message
    #[arg(long)]
    wait: bool,
    /// Take this session's messages, instead of this project's
    #[arg(long, value_name = "NAME")]
    session: Option<String>,
}

/// Prints nothing when nothing waits, so that a hook adds nothing to the agent's context.
pub async fn run(home: &Home, options: Options) -> anyhow::Result<ExitCode> {
    let mut hub = Client::connect_or_start(home).await?;
    let mut is_waiting = options.wait;
    loop {
        let wait = if is_waiting { LONGEST_COMMAND.as_millis() as u64 } else { 0 };
        let arguments = Map::from_iter([("wait".into(), wait.into())]);
        let call = Request::Call { tool: "get_user_messages".into(), arguments, session: options.session.clone() };
        match hub.request::<ToolOutput>(call).await {
            Err(Error::HubStopped) if is_waiting => hub = Client::connect_or_start(home).await?,
            Err(error) => return Err(error.into()),
            Ok(output) if output.blocks.first() == Some(&Block::Text { text: NO_MESSAGES.into() }) => {
                if !is_waiting {
                    return Ok(ExitCode::SUCCESS);
                }
            }
            Ok(output) => {
                if print_output(home, &hub, output).await? == ExitCode::FAILURE {
                    return Ok(ExitCode::FAILURE);
                }
                // One reply may not have held them all.
                is_waiting = false;
            }
        }
    }
}
