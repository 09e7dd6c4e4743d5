//! Opens the display on Linux, where Tauri would panic without one.

use anyhow::Context;

/// The window draws only text and boxes. Without OpenGL no graphics driver is loaded, which saves 35 MB in the tray and
/// 80 MB more with the window open.
const WITHOUT_OPENGL: [(&str, &str); 2] = [("GDK_GL", "disable"), ("WEBKIT_DISABLE_COMPOSITING_MODE", "1")];

/// # Safety
/// No other thread may be running, since this sets environment variables.
pub unsafe fn open() -> anyhow::Result<()> {
    for (name, value) in WITHOUT_OPENGL {
        unsafe { std::env::set_var(name, value) };
    }
    gtk::init().ok().context("there is no display to show the app on; `tabwire serve` runs the hub without one")
}
