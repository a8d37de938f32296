//! Lists the folders of `languages/`, so that a new one needs no change to the code.

use std::fs;
use std::path::{Path, PathBuf};

fn main() -> std::io::Result<()> {
    // `include_dir!` does not tell cargo about the files that it embeds.
    println!("cargo::rerun-if-changed=taxonomy");
    println!("cargo::rerun-if-changed=languages");
    let mut codes = Vec::new();
    for entry in fs::read_dir("languages")? {
        let path = entry?.path();
        if path.join("language.toml").exists() {
            codes.push(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        }
    }
    codes.sort_by_key(|code| (code != "en", code.clone()));
    let is_spoken = |code: &String| Path::new("languages").join(code).join("messages.ftl").exists();
    let listed: Vec<(&String, bool)> = codes.iter().map(|code| (code, is_spoken(code))).collect();
    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("languages.rs"), format!("&{listed:?}"))
}
