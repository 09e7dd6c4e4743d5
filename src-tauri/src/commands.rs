//! All that the window can ask for. It holds no Tauri capability, so no plugin or core command is open to it.

use serde_json::Value;
use tabwire_protocol::control::Request;
use tauri::{
    AppHandle, State, command,
    ipc::{Channel, Invoke},
};

use crate::{agents, hub, login, quit, state::AppState, window::Feed};

pub fn handler() -> impl Fn(Invoke) -> bool {
    tauri::generate_handler![
        watch_state,
        ask_hub,
        open_demo,
        list_agents,
        set_up_agent,
        set_start_at_login,
        ask_to_quit,
        answer_quit,
    ]
}

#[command]
fn watch_state(app: AppHandle, feed: State<Feed>, channel: Channel<AppState>) {
    // The system's own settings can change it too.
    login::refresh(&app);
    feed.start(&app, channel);
}

#[command]
async fn ask_hub(app: AppHandle, request: Request) -> Result<Value, String> {
    if let Request::Call { .. } = request {
        return Err("the window may not call tools".into());
    }
    hub::request(&app, request).await.map_err(in_words)
}

#[command]
async fn open_demo(app: AppHandle) -> Result<(), String> {
    hub::open_demo(&app).await.map_err(in_words)
}

#[command]
async fn list_agents(app: AppHandle) -> Result<Value, String> {
    agents::list(&app).await.map_err(in_words)
}

#[command]
async fn set_up_agent(app: AppHandle, id: String, wanted: bool) -> Result<(), String> {
    agents::set_up(&app, &id, wanted).await.map_err(in_words)
}

#[command]
fn set_start_at_login(app: AppHandle, wanted: bool) -> Result<(), String> {
    login::set(&app, wanted).map_err(in_words)
}

#[command]
fn ask_to_quit(app: AppHandle) {
    quit::ask(&app);
}

#[command]
fn answer_quit(app: AppHandle, confirmed: bool) {
    quit::answer(&app, confirmed);
}

fn in_words(error: impl std::fmt::Display) -> String {
    format!("{error:#}")
}
