//! Bundles the window, which the app embeds.

use std::{env, path::Path, process::Command};

fn main() {
    for input in ["ui/src", "ui/build.mjs", "package-lock.json", "icons"] {
        println!("cargo::rerun-if-changed=../{input}");
    }
    let output = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("window");
    match Command::new("node").arg("../ui/build.mjs").arg(&output).status() {
        Ok(status) if status.success() => {}
        Ok(status) => panic!("bundling the window failed ({status})"),
        Err(error) => panic!("bundling the window needs Node.js 20 or later on the PATH ({error})"),
    }
    // The files are listed one by one, since Tauri would read a Windows folder such as `C:\…` as a URL.
    let files: Vec<_> =
        output.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>).expect("the bundle is there");
    let paths: Vec<_> = files.iter().map(|file| file.path()).collect();
    println!("cargo::rustc-env=TAURI_CONFIG={}", serde_json::json!({ "build": { "frontendDist": paths } }));
    // The app has no capabilities. Without a pattern Tauri watches their missing folder, and every build relinks.
    let attributes = tauri_build::Attributes::new().capabilities_path_pattern("./capabilities/*");
    tauri_build::try_build(attributes).expect("Tauri's build step succeeds");
}
