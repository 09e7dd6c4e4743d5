//! The tray app: hosts the hub, and shows and steers it through the control API like any other client.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod agents;
mod announcer;
mod commands;
#[cfg(target_os = "linux")]
mod display;
mod hub;
mod launch;
mod login;
mod quit;
mod state;
mod tray;
mod window;

use std::process::ExitCode;

use anyhow::Context;
use tabwire_protocol::home::Home;
use tauri::{Manager, RunEvent};

use crate::{
    hub::Hub,
    launch::{Instance, Launch},
    state::Shared,
};

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("tabwire-app: {error:#}");
    ExitCode::FAILURE
}

fn run() -> anyhow::Result<()> {
    let Some(launch) = Launch::from_arguments()? else { return Ok(()) };
    // SAFETY: the runtime, below, starts the first threads.
    #[cfg(target_os = "linux")]
    unsafe { display::open() }?;
    let home = Home::from_env()?;
    let runtime = tabwire_hub::runtime()?;
    let Some(instance) = runtime.block_on(Instance::claim(&home, launch))? else { return Ok(()) };
    let _log = tabwire_hub::logging::start(&home);
    tauri::async_runtime::set(runtime.handle().clone());

    let app = tauri::Builder::default()
        .plugin(login::plugin())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_shell::init())
        .invoke_handler(commands::handler())
        .manage(home)
        .manage(Shared::default())
        .manage(Hub::default())
        .manage(window::Feed::default())
        .build(tauri::generate_context!())
        .context("cannot start")?;
    let handle = app.handle();
    #[cfg(target_os = "macos")]
    handle.set_activation_policy(tauri::ActivationPolicy::Accessory)?;
    hub::start(handle);
    runtime.spawn(quit::on_signal(handle.clone()));

    let mut instance = Some(instance);
    app.run(move |app, event| match event {
        RunEvent::Ready => {
            login::refresh(app);
            tray::start(app);
            announcer::start(app);
            launch.carry_out(app);
            instance.take().expect("the app gets ready once").answer_later_launches(app);
        }
        // The last window has closed, and the app lives on in the tray.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::open(app),
        RunEvent::Exit => app.state::<Hub>().stop_and_wait(),
        _ => {}
    });
    Ok(())
}
