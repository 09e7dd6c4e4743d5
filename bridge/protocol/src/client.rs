//! Reaches the hub over the local socket, starting one where asked.

use std::{
    collections::HashMap,
    io,
    path::Path,
    process::{Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::{
    io::{AsyncReadExt, BufReader},
    sync::{oneshot, watch},
};

use crate::{
    VERSION,
    control::{Admission, Answer, Envelope, Opening, Request, Role, Status},
    home::Home,
    socket::{self, *},
    variables::Environment,
};

const START_LIMIT: Duration = Duration::from_secs(10);
/// While a request waits, the hub is checked this often, and has this long to show that it is running.
const LIVENESS_PERIOD: Duration = Duration::from_secs(1);
const LIVENESS_LIMIT: Duration = Duration::from_secs(6);
const RETRY_PERIOD: Duration = Duration::from_millis(10);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no hub is running; start the Tabwire app or `tabwire serve`")]
    NoHub,
    #[error("the hub stopped before it answered")]
    HubStopped,
    #[error(
        "the hub (pid {pid}) does not answer, and may be suspended; resume or end that process. This call may have partly run"
    )]
    Unresponsive { pid: u32 },
    #[error(
        "the running hub (pid {pid}) is version {hub} and this program is {VERSION}; quit the Tabwire app or run `tabwire stop`, then try again"
    )]
    VersionMismatch { hub: String, pid: u32 },
    /// The hub's message.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A connection that the hub has admitted.
pub struct Connection {
    pub reader: BufReader<RecvHalf>,
    pub writer: SendHalf,
    pub admission: Admission,
    home: Home,
}

impl Connection {
    pub async fn open(home: &Home, role: Role) -> Result<Self, Error> {
        let connection = Self::open_any_version(home, role).await?;
        let Admission { version, pid, .. } = &connection.admission;
        if version != VERSION {
            return Err(Error::VersionMismatch { hub: version.clone(), pid: *pid });
        }
        Ok(connection)
    }

    /// For [`Request::Stop`], which every version understands.
    pub async fn open_any_version(home: &Home, role: Role) -> Result<Self, Error> {
        let stream = socket::connect(home).await.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused => Error::NoHub,
            _ => error.into(),
        })?;
        let (reader, mut writer) = tokio::io::split(stream);
        let mut reader = BufReader::new(reader);
        let directory = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned().into();
        let opening = Opening { version: VERSION.into(), role, directory, environment: Environment::current() };
        let handshake = async {
            write_line(&mut writer, &opening).await.ok()?;
            read_line::<Admission>(&mut reader).await.ok()?
        };
        let silent = || {
            Error::Refused(format!("the hub of {} does not answer; resume or end its process", home.path().display()))
        };
        // A hub that closes the connection here is stopping.
        let admission =
            tokio::time::timeout(START_LIMIT, handshake).await.map_err(|_| silent())?.ok_or(Error::NoHub)?;
        match admission.refusal {
            Some(refusal) => Err(Error::Refused(refusal)),
            None => Ok(Self { reader, writer, admission, home: home.clone() }),
        }
    }

    /// Opens a connection, first starting `program serve` if no hub runs.
    pub async fn open_or_start(home: &Home, role: Role, program: &Path) -> Result<Self, Error> {
        let began = Instant::now();
        let mut starting: Option<tokio::process::Child> = None;
        let mut printed = Vec::new();
        loop {
            match Self::open(home, role.clone()).await {
                Err(Error::NoHub) if began.elapsed() < START_LIMIT => {}
                Err(Error::NoHub) => {
                    return Err(Error::Refused("the hub did not start; run `tabwire serve` to see why".into()));
                }
                result => return result,
            }
            match starting.as_mut().map(|hub| hub.try_wait()).transpose()? {
                Some(None) => {}
                Some(Some(status)) if !status.success() => return Err(failure_of(starting, printed).await),
                // Not started yet, or it exited because another hub was still starting or stopping.
                _ => starting = Some(start_hub(home, program)?),
            }
            // The hub's first log line says that it listens. Another launcher's hub gives no such sign.
            let stderr = starting.as_mut().and_then(|hub| hub.stderr.as_mut());
            let logged = async { stderr?.read_buf(&mut printed).await.ok().filter(|&bytes| bytes > 0) };
            tokio::select! {
                Some(_) = logged => {}
                () = tokio::time::sleep(RETRY_PERIOD) => {}
            }
        }
    }
}

/// Resolves once the hub has stopped answering, as when it is suspended. Its socket stays open then, so nothing else
/// would end a request.
pub async fn until_unresponsive(home: Home) {
    loop {
        tokio::time::sleep(LIVENESS_PERIOD).await;
        // The hub answers any first line, if only with a refusal.
        let ping = async {
            let mut stream = BufReader::new(socket::connect(&home).await?);
            write_line(&mut stream, &()).await?;
            read_line::<Admission>(&mut stream).await
        };
        if tokio::time::timeout(LIVENESS_LIMIT, ping).await.is_err() {
            return;
        }
    }
}

async fn failure_of(hub: Option<tokio::process::Child>, mut printed: Vec<u8>) -> Error {
    if let Some(mut stderr) = hub.and_then(|hub| hub.stderr) {
        let _ = stderr.read_to_end(&mut printed).await;
    }
    let printed = String::from_utf8_lossy(&printed);
    Error::Refused(format!("the hub could not start: {}", printed.trim().trim_start_matches("tabwire: ")))
}

/// Starts the hub outside this process's group, so that it outlives the MCP client.
fn start_hub(home: &Home, program: &Path) -> io::Result<tokio::process::Child> {
    let mut command = Command::new(program);
    command.args(["serve", "--on-demand"]).env("TABWIRE_HOME", home.path()).current_dir(home.path());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const NEW_PROCESS_GROUP: u32 = 0x200;
        const NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, NEW_PROCESS_GROUP | NO_WINDOW);
    }
    tokio::process::Command::from(command).spawn()
}

type Waiting = Arc<Mutex<Option<HashMap<u64, oneshot::Sender<Result<Value, String>>>>>>;

/// A control connection. Requests may overlap; dropping it cancels those in flight.
pub struct Client {
    home: Home,
    hub_pid: u32,
    writer: tokio::sync::Mutex<SendHalf>,
    /// `None` once the hub is gone.
    waiting: Waiting,
    status: watch::Receiver<Option<Status>>,
    next_id: AtomicU64,
    _reading: tokio_util::task::AbortOnDropHandle<()>,
}

impl Client {
    pub async fn connect(home: &Home) -> Result<Self, Error> {
        Ok(Connection::open(home, Role::Control).await?.into())
    }

    /// Connects, starting a hub from this very program if none runs.
    pub async fn connect_or_start(home: &Home) -> Result<Self, Error> {
        Ok(Connection::open_or_start(home, Role::Control, &std::env::current_exe()?).await?.into())
    }

    /// Waits for somebody else to start a hub, as after `tabwire stop`.
    pub async fn connect_when_running(home: &Home) -> Result<Self, Error> {
        loop {
            match Self::connect(home).await {
                Err(Error::NoHub) => tokio::time::sleep(Duration::from_millis(250)).await,
                connected => return connected,
            }
        }
    }

    pub async fn request<T: DeserializeOwned>(&self, request: Request) -> Result<T, Error> {
        tokio::select! {
            biased;
            reply = self.request_without_limit(request) => reply,
            () = until_unresponsive(self.home.clone()) => Err(Error::Unresponsive { pid: self.hub_pid }),
        }
    }

    /// For a caller that would rather wait until a suspended hub runs again.
    pub async fn request_without_limit<T: DeserializeOwned>(&self, request: Request) -> Result<T, Error> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, reply) = oneshot::channel();
        self.waiting.lock().as_mut().ok_or(Error::HubStopped)?.insert(id, sender);
        write_line(&mut *self.writer.lock().await, &Envelope { id, request }).await.map_err(|_| Error::HubStopped)?;
        let value = reply.await.map_err(|_| Error::HubStopped)?.map_err(Error::Refused)?;
        Ok(serde_json::from_value(value).map_err(io::Error::from)?)
    }

    /// The hub's status, pushed after each change. The channel closes when the hub goes.
    pub async fn watch(&self) -> Result<watch::Receiver<Option<Status>>, Error> {
        self.request::<()>(Request::Watch).await?;
        Ok(self.status.clone())
    }

    /// Resolves when the hub is gone.
    pub async fn closed(&self) {
        let _ = self.status.clone().wait_for(|_| false).await;
    }
}

impl From<Connection> for Client {
    fn from(Connection { mut reader, writer, admission, home }: Connection) -> Self {
        let waiting: Waiting = Arc::new(Mutex::new(Some(HashMap::new())));
        let (publish, status) = watch::channel(None);
        let replies = waiting.clone();
        let reading = tokio::spawn(async move {
            while let Ok(Some(answer)) = read_line(&mut reader).await {
                match answer {
                    Answer::Status(status) => drop(publish.send_replace(Some(*status))),
                    Answer::Reply { id, result } => {
                        if let Some(sender) = replies.lock().as_mut().and_then(|replies| replies.remove(&id)) {
                            let _ = sender.send(result);
                        }
                    }
                }
            }
            replies.lock().take();
        });
        let _reading = tokio_util::task::AbortOnDropHandle::new(reading);
        Self {
            home,
            hub_pid: admission.pid,
            writer: writer.into(),
            waiting,
            status,
            next_id: AtomicU64::new(0),
            _reading,
        }
    }
}
