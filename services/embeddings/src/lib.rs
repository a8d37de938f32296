//! Fetches an ONNX sentence model, and turns texts into quantized vectors with it.

mod fetch;
mod model;

use std::path::PathBuf;

pub use fetch::{DEFAULT_MODEL, fetch};
pub use model::Model;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    #[error("the model {0:?} is neither a folder nor an id such as {DEFAULT_MODEL}")]
    Unknown(String),
    #[error("cannot download the model's file {url}: {cause}; check the model's id, or name a folder with --model")]
    Download { url: String, cause: String },
    #[error("the model's folder {} lacks {file}; it needs an ONNX file and tokenizer.json", folder.display())]
    Incomplete { folder: PathBuf, file: &'static str },
    #[error("the model's file {} is unusable: {cause}; replace it, or delete it if it was downloaded", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("cannot use the model's file {}: {cause}", path.display())]
    Io { path: PathBuf, cause: std::io::Error },
}

fn io_error(path: &std::path::Path) -> impl Fn(std::io::Error) -> ModelError {
    move |cause| ModelError::Io { path: path.to_owned(), cause }
}
