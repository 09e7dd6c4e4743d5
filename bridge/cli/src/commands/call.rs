use std::{
    io::{ErrorKind, Write},
    process::ExitCode,
};

use anyhow::Context;
use base64::{Engine, prelude::BASE64_STANDARD};
use tabwire_protocol::{
    client::Client,
    control::{Block, Request, ToolOutput},
    home::Home,
    json::replace_lone_surrogates,
};

use super::try_say;

#[derive(clap::Args)]
pub struct Options {
    /// A name from `tabwire tools`
    tool: String,
    /// The arguments, as a JSON object
    #[arg(default_value = "{}")]
    json: String,
    /// Act as this session, instead of seeing this project's tabs and unowned ones
    #[arg(long, value_name = "NAME")]
    session: Option<String>,
}

pub async fn run(home: &Home, Options { tool, json, session }: Options) -> anyhow::Result<ExitCode> {
    let arguments = serde_json::from_str(&replace_lone_surrogates(&json))
        .context(r#"the arguments must be one JSON object, such as '{"selector":"h1"}'"#)?;
    let hub = Client::connect_or_start(home).await?;
    let output = hub.request(Request::Call { tool, arguments, session }).await?;
    print_output(home, &hub, output).await
}

/// Prints a tool's text, and the path of an owner-only file for each image.
///
/// The user's messages among them count as read only once they have been written out.
pub async fn print_output(home: &Home, hub: &Client, output: ToolOutput) -> anyhow::Result<ExitCode> {
    let mut lines = Vec::new();
    for block in output.blocks {
        match block {
            Block::Text { text } => lines.push(text),
            Block::Image { data, mime_type } => {
                let extension = ["jpeg", "webp"].into_iter().find(|kind| mime_type.ends_with(kind)).unwrap_or("png");
                let (mut file, path) = (tempfile::Builder::new().prefix("image-").suffix(&format!(".{extension}")))
                    .tempfile_in(home.folder("exports")?)?
                    .keep()?;
                file.write_all(&BASE64_STANDARD.decode(data)?)?;
                lines.push(format!("image: {}", path.display()));
            }
        }
    }
    match try_say(&lines.join("\n")) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(ExitCode::FAILURE),
        written => written.context("cannot write the reply")?,
    }
    // If the hub has gone meanwhile, the next one repeats the messages.
    let _ = hub.request::<()>(Request::ConfirmReceipt).await;
    Ok(if output.is_error { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
