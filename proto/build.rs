//! Compiles the `.proto` files in Rust, so that nobody needs `protoc`.

use prost::Message;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=giftgenius");
    let files =
        ["recommender", "catalog", "correction", "order"].map(|name| format!("giftgenius/v1/{name}_service.proto"));
    let descriptors = protox::compile(files, ["."])?;
    let out = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("descriptors.bin"), descriptors.encode_to_vec())?;
    Ok(tonic_prost_build::compile_fds(descriptors)?)
}
