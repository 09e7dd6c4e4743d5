//! The launcher's one connection to the hub, made when a request needs it and again after the hub has died.

use std::{
    fs::File,
    io::{ErrorKind, Write},
    path::PathBuf,
};

use serde_json::{Value, json};
use tabwire_protocol::{
    client::{Connection, Error, until_unresponsive},
    control::{Receipt, Role, hold_claim},
    home::Home,
    json::replace_lone_surrogates,
    socket::read_line,
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt},
    sync::mpsc,
    time::{Duration, Instant},
};

use super::{
    input::Input,
    message::{Head, INVALID_REQUEST, PARSE_ERROR, Unanswered, error, id_in, notification},
};
use crate::commands::print_error;

/// After stdin closes, answers that come this soon are still passed on: a script may pipe requests in.
const ANSWER_GRACE: Duration = Duration::from_secs(1);
const HUB_STOPPED: &str = "The Tabwire hub stopped during this call, which may or may not have run and is not repeated. The next call starts the hub again.";

pub struct Relay {
    home: Home,
    program: PathBuf,
    hub: Option<Connection>,
    session: Option<String>,
    claim: Option<File>,
    /// The client's `initialize`, to repeat to the next hub. Clients of newer revisions send none.
    initialize: Option<String>,
    unanswered: Vec<Unanswered>,
    /// The last line sent, while it is a request that has no answer.
    last_request: Option<String>,
}

impl Relay {
    pub fn new(home: Home, program: PathBuf) -> Self {
        Self {
            home,
            program,
            hub: None,
            session: None,
            claim: None,
            initialize: None,
            unanswered: Vec::new(),
            last_request: None,
        }
    }

    pub async fn run(mut self, mut inputs: mpsc::Receiver<Input>) {
        let mut answer = Vec::new();
        let mut ending: Option<Instant> = None;
        let mut unresponsive = Box::pin(until_unresponsive(self.home.clone()));
        while ending.is_none() || !self.unanswered.is_empty() {
            if self.unanswered.is_empty() {
                unresponsive.set(until_unresponsive(self.home.clone()));
            }
            let from_hub = async { Some(self.hub.as_mut()?.reader.read_until(b'\n', &mut answer).await) };
            tokio::select! {
                // A dead hub must be noticed before a request is sent to it.
                biased;
                Some(read) = from_hub => match (std::mem::take(&mut answer), read) {
                    (line, _) if line.ends_with(b"\n") => self.forward_to_client(&line).await,
                    // Linux resets a connection whose peer died with bytes unread.
                    (_, Err(error)) if cfg!(target_os = "linux") && error.kind() == ErrorKind::ConnectionReset => {
                        self.disconnect_and_resend().await;
                    }
                    _ => self.disconnect(),
                },
                () = &mut unresponsive, if !self.unanswered.is_empty() => self.cancel_unanswered().await,
                input = inputs.recv(), if ending.is_none() => match input {
                    Some(input) => self.handle_input(input).await,
                    None => ending = Some(Instant::now() + ANSWER_GRACE),
                },
                () = async { tokio::time::sleep_until(ending.unwrap_or_else(Instant::now)).await }, if ending.is_some() => return,
            }
        }
    }

    async fn forward_to_client(&mut self, line: &[u8]) {
        let head: Head = serde_json::from_slice(line).unwrap_or_default();
        let Head { id: Some(id), method: None, .. } = &head else {
            print_line(line);
            return;
        };
        // The client expects no answer to a request that was cancelled.
        let written = self.unanswered.iter().any(|request| request.id == *id) && print_line(line);
        self.last_request.take_if(|_| self.unanswered.last().is_some_and(|request| request.id == *id));
        self.unanswered.retain(|request| request.id != *id);
        if head.wants_receipt() {
            let _ = self.send(&notification(Receipt::NAME, json!(Receipt { request: id.clone(), written }))).await;
        }
    }

    /// The connection is kept, so that the session goes on when the hub does.
    async fn cancel_unanswered(&mut self) {
        for Unanswered { id, .. } in self.fail_as_unresponsive() {
            let _ = self.send(&notification("notifications/cancelled", json!({ "requestId": id }))).await;
        }
    }

    fn fail_as_unresponsive(&mut self) -> Vec<Unanswered> {
        let pid = self.hub.as_ref().map_or(0, |hub| hub.admission.pid);
        for request in &self.unanswered {
            self.fail(request, &Error::Unresponsive { pid });
        }
        std::mem::take(&mut self.unanswered)
    }

    fn fail(&self, request: &Unanswered, cause: &Error) {
        print_error(&cause.to_string());
        print_message(&request.failure(&format!("Tabwire cannot serve this: {cause}"), self.initialize.is_none()));
    }

    fn disconnect(&mut self) {
        self.hub = None;
        for request in std::mem::take(&mut self.unanswered) {
            print_message(&request.failure(HUB_STOPPED, self.initialize.is_none()));
        }
    }

    /// A request that went to a hub just as it died never ran, so the next hub gets it.
    async fn disconnect_and_resend(&mut self) {
        let unread = self.last_request.take().inspect(|_| drop(self.unanswered.pop()));
        self.disconnect();
        if let Some(line) = unread {
            self.handle_input(Input::Line(line.into())).await;
        }
    }

    async fn handle_input(&mut self, input: Input) {
        let bytes = match input {
            Input::Line(bytes) => bytes,
            Input::Oversized(ends) => {
                let cause = "The message is over the limit of 16 MB. Send less.";
                return print_message(&error(&id_in(&String::from_utf8_lossy(&ends)), INVALID_REQUEST, cause));
            }
        };
        let text = String::from_utf8_lossy(&bytes);
        let line = format!("{}\n", replace_lone_surrogates(text.trim_start_matches('\u{feff}').trim()));
        // Parsed whole, since the hub would pass over a message that is nested too deeply without an answer.
        let message = match serde_json::from_str::<Value>(&line) {
            Ok(message) => message,
            Err(_) if line == "\n" => return,
            Err(cause) => {
                return print_message(&error(&id_in(&line), PARSE_ERROR, &format!("This is not JSON: {cause}")));
            }
        };
        match (message.get("id"), message["method"].as_str()) {
            (Some(id), Some(method)) if is_well_formed(id, &message) => {
                self.request(Unanswered { id: id.clone(), is_tool_call: method == "tools/call" }, method, line).await;
            }
            (None, Some(method)) => {
                if method == "notifications/cancelled" {
                    self.unanswered.retain(|request| request.id != message["params"]["requestId"]);
                }
                let _ = self.send(&line).await;
            }
            _ => print_message(&error(
                &message["id"],
                INVALID_REQUEST,
                "This is not a JSON-RPC request or notification.",
            )),
        }
    }

    async fn request(&mut self, request: Unanswered, method: &str, line: String) {
        let delivered = if method == "server/discover" && self.session.is_none() {
            self.discover(&line).await.map(|()| false)
        } else {
            self.deliver(&line).await.map(|()| true)
        };
        match delivered {
            Ok(true) => {
                self.unanswered.push(request);
                self.last_request = (method != "initialize").then(|| line.clone());
            }
            Ok(false) => {}
            Err(cause) => self.fail(&request, &cause),
        }
        if method == "initialize" && self.hub.is_some() {
            self.initialize = Some(line);
        }
    }

    /// Clients probe with a launcher that they then throw away, so this takes no name or port.
    async fn discover(&self, line: &str) -> Result<(), Error> {
        let mut hub = Connection::open_or_start(&self.home, Role::Discovery, &self.program).await?;
        print_message(&exchange(&mut hub, line).await?);
        Ok(())
    }

    /// A line that could not be written has reached no hub, so it is safe to give it to the next.
    async fn deliver(&mut self, line: &str) -> Result<(), Error> {
        match self.send(line).await {
            Err(Error::HubStopped) => {}
            sent => return sent,
        }
        let role = Role::Session { resume: self.session.clone() };
        let mut hub = Connection::open_or_start(&self.home, role, &self.program).await?;
        self.session = hub.admission.session.take();
        self.claim = self.session.as_ref().and_then(|name| hold_claim(&self.home, name).ok());
        if let Some(initialize) = &self.initialize {
            exchange(&mut hub, initialize).await?;
            hub.writer.write_all(b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n").await?;
        }
        self.hub = Some(hub);
        self.send(line).await
    }

    async fn send(&mut self, line: &str) -> Result<(), Error> {
        self.last_request = None;
        let hub = self.hub.as_mut().ok_or(Error::HubStopped)?;
        let pid = hub.admission.pid;
        // A line that is larger than the socket's buffer waits for the hub to read it.
        let sent = tokio::select! {
            biased;
            written = hub.writer.write_all(line.as_bytes()) => written.map_err(|_| Error::HubStopped),
            () = until_unresponsive(self.home.clone()) => {
                self.fail_as_unresponsive();
                Err(Error::Unresponsive { pid })
            }
        };
        if sent.is_err() {
            self.disconnect();
        }
        sent
    }
}

/// The hub would refuse any other request without naming its id, and the client would wait for ever.
fn is_well_formed(id: &Value, request: &Value) -> bool {
    let params = &request["params"];
    let is_object = |value: &Value| value.is_object() || value.is_null();
    (id.is_i64() || id.is_string()) && request["jsonrpc"] == "2.0" && is_object(params) && is_object(&params["_meta"])
}

async fn exchange(hub: &mut Connection, line: &str) -> Result<Value, Error> {
    hub.writer.write_all(line.as_bytes()).await?;
    read_line(&mut hub.reader).await?.ok_or(Error::HubStopped)
}

fn print_message(message: &Value) {
    print_line(format!("{message}\n").as_bytes());
}

/// Returns whether it was written. A client that has closed stdout closes stdin too, which ends the launcher.
fn print_line(line: &[u8]) -> bool {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(line).and_then(|()| stdout.flush()).is_ok()
}
