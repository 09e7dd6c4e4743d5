//! Reads the MCP client's lines from stdin.

use std::io::{BufRead, Read};

use tabwire_protocol::socket::MAX_LINE;
use tokio::sync::mpsc;

pub enum Input {
    Line(Vec<u8>),
    /// The two ends of a line that is over the limit.
    Oversized(Vec<u8>),
}

pub fn read_stdin(inputs: &mpsc::Sender<Input>) -> Option<()> {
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
