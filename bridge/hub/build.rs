//! Bundles the page script, which the hub embeds.

use std::{env, path::Path, process::Command};

fn main() {
    for input in ["page/src", "page/build.mjs", "page/bundling", "protocol/dev-tool-paths.json", "../package-lock.json"]
    {
        println!("cargo::rerun-if-changed=../{input}");
    }
    println!("cargo::rerun-if-changed=../redact/names.json");
    let output = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("page");
    match Command::new("node").arg("../page/build.mjs").arg(output).status() {
        Ok(status) if status.success() => {}
        Ok(status) => panic!("bundling the page script failed ({status})"),
        Err(error) => panic!("bundling the page script needs Node.js 20 or later on the PATH ({error})"),
    }
}
