//! The tray icon and its menu.

mod outline;

use std::time::Duration;

use tabwire_protocol::control::Request;
use tauri::{
    AppHandle, Wry, async_runtime,
    image::Image,
    include_image,
    menu::{CheckMenuItem, IsMenuItem, Menu, MenuEvent, MenuItem, PredefinedMenuItem, Submenu},
    tray::{MouseButton, MouseButtonState, TrayIcon, TrayIconBuilder, TrayIconEvent},
};

use self::outline::{Action, Entry, Look, Outline};
use crate::{announcer, hub, login, quit, state, window};

/// A page that animates its title must not keep the menu flickering.
const REDRAW_PAUSE: Duration = Duration::from_millis(250);

/// A desktop with no tray is no failure: the window still opens at each launch.
pub fn start(app: &AppHandle) {
    let tray = TrayIconBuilder::with_id("tabwire")
        .icon_templated(icon(Look::Idle))
        .show_menu_on_left_click(cfg!(target_os = "macos"))
        .on_tray_icon_event(on_click)
        .on_menu_event(on_choice)
        .build(app);
    match tray {
        Ok(tray) => drop(async_runtime::spawn(keep_current(tray))),
        Err(error) => tracing::warn!("there is no tray icon: {error}"),
    }
}

async fn keep_current(tray: TrayIcon) {
    let app = tray.app_handle();
    let mut states = state::follow(app);
    let mut drawn = None;
    while states.changed().await.is_ok() {
        let outline = Outline::of(&states.borrow_and_update());
        if drawn.as_ref() == Some(&outline) {
            continue;
        }
        drawn = Some(outline.clone());
        let tray = tray.clone();
        let _ = app.run_on_main_thread(move || {
            draw(&tray, &outline).unwrap_or_else(|error| tracing::warn!("cannot update the tray: {error}"));
        });
        tokio::time::sleep(REDRAW_PAUSE).await;
    }
}

fn draw(tray: &TrayIcon, outline: &Outline) -> tauri::Result<()> {
    let menu = Menu::new(tray.app_handle())?;
    for entry in &outline.entries {
        menu.append(&*item(tray.app_handle(), entry)?)?;
    }
    tray.set_icon_templated(Some(icon(outline.look)))?;
    tray.set_tooltip(Some(format!("Tabwire: {}", outline.summary)))?;
    tray.set_menu(Some(menu))
}

fn item(app: &AppHandle, entry: &Entry) -> tauri::Result<Box<dyn IsMenuItem<Wry>>> {
    // A single ampersand would mark the next letter as the item's key.
    let literal = |label: &str| label.replace('&', "&&");
    let (id, no_shortcut) = (serde_json::to_string::<Action>, None::<&str>);
    Ok(match entry {
        Entry::Text(label) => Box::new(MenuItem::new(app, literal(label), false, no_shortcut)?),
        Entry::Item(label, action) => Box::new(MenuItem::with_id(app, id(action)?, literal(label), true, no_shortcut)?),
        Entry::Check(label, checked, action) => {
            Box::new(CheckMenuItem::with_id(app, id(action)?, literal(label), true, *checked, no_shortcut)?)
        }
        Entry::Submenu(label, entries) => {
            let submenu = Submenu::new(app, literal(label), true)?;
            for entry in entries {
                submenu.append(&*item(app, entry)?)?;
            }
            Box::new(submenu)
        }
        Entry::Separator => Box::new(PredefinedMenuItem::separator(app)?),
    })
}

#[cfg(not(target_os = "macos"))]
fn icon(look: Look) -> Image<'static> {
    match look {
        Look::Idle => include_image!("../icons/tray/idle.png"),
        Look::Connected => include_image!("../icons/tray/connected.png"),
        Look::NeedsYou => include_image!("../icons/tray/attention.png"),
    }
}

#[cfg(target_os = "macos")]
fn icon(look: Look) -> Image<'static> {
    match look {
        Look::Idle => include_image!("../icons/menu-bar/idle.png"),
        Look::Connected => include_image!("../icons/menu-bar/connected.png"),
        Look::NeedsYou => include_image!("../icons/menu-bar/attention.png"),
    }
}

fn on_click(tray: &TrayIcon, event: TrayIconEvent) {
    // On macOS a click opens the menu.
    if let TrayIconEvent::Click { button: MouseButton::Left, button_state: MouseButtonState::Up, .. } = event
        && !cfg!(target_os = "macos")
    {
        window::open(tray.app_handle());
    }
}

fn on_choice(app: &AppHandle, event: MenuEvent) {
    let Ok(action) = serde_json::from_str(event.id().as_ref()) else { return };
    let app = app.clone();
    async_runtime::spawn(async move {
        if let Err(error) = perform(&app, action).await {
            announcer::notify(&app, "That did not work", &format!("{error:#}"));
        }
    });
}

async fn perform(app: &AppHandle, action: Action) -> anyhow::Result<()> {
    match action {
        Action::Open => window::open(app),
        Action::Decide(origin, decision) => {
            drop(hub::request::<String>(app, Request::DecideOrigin { origin, decision }).await?)
        }
        Action::StartAtLogin(wanted) => login::set(app, wanted)?,
        Action::Quit => quit::ask(app),
    }
    Ok(())
}
