//! `tabwire mcp`: relays an MCP client's lines to the hub and back, and hides the hub's comings and goings.

mod message;
mod relay;

use std::io::{BufRead, Read};

use tabwire_protocol::{home::Home, socket::MAX_LINE, variables::Environment};
use tokio::sync::mpsc;

use self::relay::Relay;

pub enum Input {
    Line(Vec<u8>),
    /// The two ends of a line that is over the limit.
    Oversized(Vec<u8>),
}

pub async fn run(home: Home) -> anyhow::Result<()> {
    let environment = Environment::current();
    environment.port().and(environment.host_suffixes()).map_err(anyhow::Error::msg)?;
    let (sender, inputs) = mpsc::channel(16);
    std::thread::spawn(move || read_stdin(&sender));
    // Taken now, since an upgrade may replace the file while this process runs.
    Relay::new(home, std::env::current_exe()?).run(inputs).await;
    Ok(())
}

fn read_stdin(inputs: &mpsc::Sender<Input>) -> Option<()> {
    let mut stdin = std::io::stdin().lock();
    loop {
        let mut line = Vec::new();
        let input = match (&mut stdin).take(MAX_LINE as u64).read_until(b'\n', &mut line).ok()? {
            0 => return None,
            MAX_LINE if !line.ends_with(b"\n") => {
                // Clients put the id first or last.
                let tail = tail_of_line(&mut stdin, line.split_off(200))?;
                Input::Oversized([line, tail].concat())
            }
            _ => Input::Line(line),
        };
        inputs.blocking_send(input).ok()?;
    }
}

fn tail_of_line(stdin: &mut impl BufRead, mut tail: Vec<u8>) -> Option<Vec<u8>> {
    loop {
        tail.drain(..tail.len().saturating_sub(200));
        if tail.ends_with(b"\n") || stdin.by_ref().take(1 << 16).read_until(b'\n', &mut tail).ok()? == 0 {
            return Some(tail);
        }
    }
}
