//! The command line, and one app per home: a later launch hands its arguments to the first.
//!
//! Tauri's single-instance plugin needs D-Bus, and without D-Bus there is no tray either: a second launch is then the
//! only way back to the window.

use std::{
    fs::{File, TryLockError},
    time::Duration,
};

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};
use tabwire_protocol::{
    VERSION,
    home::Home,
    socket::{self, *},
};
use tauri::{AppHandle, async_runtime};
use tokio::{io::BufReader, time::timeout};

use crate::{hub, window};

const USAGE: &str = "Usage: tabwire-app [--hidden] [--demo]

Runs Tabwire in the tray and opens its window. If it already runs, opens that one's window.

  --hidden  Open no window
  --demo    Also open the demo in the browser";

const HAND_OVER_LIMIT: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Launch {
    hidden: bool,
    demo: bool,
}

impl Launch {
    /// `None` when the arguments only asked for help or the version.
    pub fn from_arguments() -> anyhow::Result<Option<Self>> {
        let mut launch = Self::default();
        for argument in std::env::args_os().skip(1) {
            match argument.to_str() {
                Some("--hidden") => launch.hidden = true,
                Some("--demo") => launch.demo = true,
                Some("--help" | "-h") => return Ok(answer(USAGE)),
                Some("--version" | "-V") => return Ok(answer(&format!("tabwire-app {VERSION}"))),
                _ => bail!("{argument:?} is not an option; commands such as `mcp` belong to `tabwire`\n\n{USAGE}"),
            }
        }
        Ok(Some(launch))
    }

    pub fn carry_out(self, app: &AppHandle) {
        if !self.hidden {
            window::open(app);
        }
        if self.demo {
            let app = app.clone();
            async_runtime::spawn(async move {
                if let Err(error) = hub::open_demo(&app).await {
                    eprintln!("tabwire-app: {error:#}");
                }
            });
        }
    }
}

fn answer(text: &str) -> Option<Launch> {
    println!("{text}");
    None
}

/// The right to be this home's app.
pub struct Instance {
    lock: File,
    listener: Listener,
}

impl Instance {
    /// `None` when a running app has taken the launch.
    pub async fn claim(home: &Home, launch: Launch) -> anyhow::Result<Option<Self>> {
        // A folder of its own gives the app a socket as private as the hub's.
        let folder = Home::open(&home.folder("app")?)?;
        let lock = File::create(folder.path().join("lock"))?;
        let settle = async {
            loop {
                match lock.try_lock() {
                    Ok(()) => return socket::listen(&folder).map(Some),
                    Err(TryLockError::Error(error)) => return Err(error),
                    Err(TryLockError::WouldBlock) if hand_over(&folder, launch).await.is_some() => return Ok(None),
                    // The other app is starting or quitting.
                    Err(TryLockError::WouldBlock) => tokio::time::sleep(RETRY).await,
                }
            }
        };
        let listener = timeout(HAND_OVER_LIMIT, settle).await.ok();
        let listener = listener.context("the running app does not answer; end its process")??;
        Ok(listener.map(|listener| Self { lock, listener }))
    }

    pub fn answer_later_launches(self, app: &AppHandle) {
        let app = app.clone();
        async_runtime::spawn(async move {
            let Self { lock: _held, listener } = self;
            loop {
                match listener.accept().await {
                    Ok(stream) => drop(async_runtime::spawn(take_launch(app.clone(), stream))),
                    Err(_) => tokio::time::sleep(RETRY).await,
                }
            }
        });
    }
}

async fn hand_over(folder: &Home, launch: Launch) -> Option<()> {
    let mut stream = BufReader::new(socket::connect(folder).await.ok()?);
    write_line(&mut stream, &launch).await.ok()?;
    read_line(&mut stream).await.ok()?
}

async fn take_launch(app: AppHandle, stream: Stream) {
    let mut stream = BufReader::new(stream);
    // An app that is quitting stays silent, so that the later launch takes its place.
    if let Ok(Some(launch)) = read_line::<Launch>(&mut stream).await
        && !hub::is_stopping(&app)
    {
        launch.carry_out(&app);
        let _ = write_line(&mut stream, &()).await;
    }
}
