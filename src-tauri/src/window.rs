//! The one window. It is made on demand and destroyed when closed, since a web view takes more memory than all the rest.

use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;
use tabwire_protocol::home::Home;
use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindow, WebviewWindowBuilder, WindowEvent, async_runtime};
use tokio_util::task::AbortOnDropHandle;

use crate::state;

/// The task that pushes the state to the open window.
#[derive(Default)]
pub struct Feed(Mutex<Option<AbortOnDropHandle<()>>>);

impl Feed {
    /// Replaces the feed of an earlier page load.
    pub fn start(&self, app: &AppHandle, channel: tauri::ipc::Channel<state::AppState>) {
        let mut states = state::follow(app);
        let feed = async move {
            while states.changed().await.is_ok() {
                let state = states.borrow_and_update().clone();
                let _ = channel.send(state);
            }
        };
        *self.0.lock() = Some(AbortOnDropHandle::new(async_runtime::handle().inner().spawn(feed)));
    }
}

/// Brings the window to the front, because the user asked for it.
pub fn open(app: &AppHandle) {
    with_window(app, |app, window| {
        let Some(window) = window else { return build(app, true)?.set_focus() };
        window.unminimize()?;
        window.set_focus()
    });
}

/// Shows the window and leaves the keyboard where it is, because a page asked for something.
pub fn offer(app: &AppHandle) {
    with_window(app, |app, window| match window {
        Some(window) => window.request_user_attention(Some(tauri::UserAttentionType::Informational)),
        None => build(app, false).map(drop),
    });
}

/// Works off the main thread, where building a window would deadlock on Windows, and one call at a time.
fn with_window(app: &AppHandle, work: fn(&AppHandle, Option<WebviewWindow>) -> tauri::Result<()>) {
    static TURN: Mutex<()> = Mutex::new(());
    let app = app.clone();
    async_runtime::spawn_blocking(move || {
        let _turn = TURN.lock();
        // A window that was just closed stays listed for a moment, but is no longer on the screen.
        let is_open =
            |window: &WebviewWindow| window.is_visible().unwrap_or(false) || window.is_minimized().unwrap_or(false);
        if let Err(error) = work(&app, app.webview_windows().into_values().find(is_open)) {
            tracing::error!("cannot show the window: {error}");
        }
    });
}

fn build(app: &AppHandle, focused: bool) -> tauri::Result<WebviewWindow> {
    static BUILT: AtomicU32 = AtomicU32::new(0);
    let label = format!("window-{}", BUILT.fetch_add(1, Ordering::Relaxed));
    let window = WebviewWindowBuilder::new(app, label, WebviewUrl::default())
        .title("Tabwire")
        .inner_size(800.0, 600.0)
        .min_inner_size(640.0, 440.0)
        .center()
        .focused(focused)
        .data_directory(app.state::<Home>().folder("window")?)
        // A link dropped on the window must not replace it.
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
        .build()?;
    let app = app.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::Destroyed = event {
            app.state::<Feed>().0.lock().take();
            state::dismiss_quit_prompt(&app);
        }
    });
    Ok(window)
}
