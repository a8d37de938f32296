//! `include_dir!` does not notice changed files, so Cargo is told of them.

fn main() {
    println!("cargo::rerun-if-changed=widget");
    println!("cargo::rerun-if-changed=demo-page");
}
