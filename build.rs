//! Links the programs at a fixed address on Linux.
//!
//! Otherwise the loader must patch every pointer in all the tools' tables at each start, and each hook would pay for it.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_glibc_linux = target_has("OS", "linux") && target_has("ENV", "gnu");
    // A static program has other start-up files, which don't mix with this flag.
    if is_glibc_linux && !target_has("FEATURE", "crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

fn target_has(setting: &str, value: &str) -> bool {
    env::var(format!("CARGO_CFG_TARGET_{setting}")).is_ok_and(|values| values.split(',').any(|each| each == value))
}
