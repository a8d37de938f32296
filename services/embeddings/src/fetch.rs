//! Finds a model's folder, and downloads it the first time.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use giftgenius_catalog::Progress;
use giftgenius_http::{Client, with_retries};

use crate::model::{TOKENIZER, WEIGHTS};
use crate::{ModelError, io_error};

pub const DEFAULT_MODEL: &str = "Xenova/all-MiniLM-L6-v2";
const HUB: &str = "https://huggingface.co";
/// An ONNX file cannot be larger.
const MAX_FILE_BYTES: u64 = 2 << 30;

fn is_id(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|sign: char| sign.is_ascii_alphanumeric())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    name.split_once('/').is_some_and(|(owner, model)| is_part(owner) && is_part(model))
}

/// The folder of a model: `name` itself, or the copy in `cache` of the Hugging Face model of that id.
/// `HF_ENDPOINT` names a mirror.
pub fn fetch(name: &str, cache: &Path, progress: &dyn Progress) -> Result<PathBuf, ModelError> {
    if Path::new(name).is_dir() {
        return Ok(name.into());
    } else if !is_id(name) {
        return Err(ModelError::Unknown(name.to_owned()));
    }
    let (folder, hub) = (cache.join(name), std::env::var("HF_ENDPOINT").unwrap_or(HUB.to_owned()));
    let url = |file: &str| format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
    for choices in [&[TOKENIZER][..], &WEIGHTS[..2]] {
        if choices.iter().any(|file| folder.join(file).exists()) {
            continue;
        }
        let mut tries = choices.iter().map(|file| download(&url(file), &folder.join(file), progress));
        let first = tries.next().unwrap_or(Ok(false));
        if !(first? || tries.next().unwrap_or(Ok(false))?) {
            return Err(ModelError::Download { url: url(choices[0]), cause: "there is no such file".into() });
        }
    }
    Ok(folder)
}

/// The file appears whole or not at all. `false` if the hub has none.
fn download(url: &str, path: &Path, progress: &dyn Progress) -> Result<bool, ModelError> {
    let failed = |cause: &dyn ToString| ModelError::Download { url: url.to_owned(), cause: cause.to_string() };
    let client = Client::new(Duration::from_secs(3_600), Vec::new());
    let body = match with_retries(|| client.get(url, &[])) {
        Err(error) if error.status() == Some(404) => return Ok(false),
        response => response.map_err(|cause| failed(&cause))?.into_body(),
    };
    progress.begin("downloading", body.content_length().unwrap_or_default());
    let (folder, mut body) = (path.parent().unwrap_or(path), body.into_with_config().limit(MAX_FILE_BYTES).reader());
    let file = std::fs::create_dir_all(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder));
    let (mut file, mut buffer) = (file.map_err(io_error(folder))?, vec![0; 1 << 16]);
    while let length @ 1.. = body.read(&mut buffer).map_err(|cause| failed(&cause))? {
        file.write_all(&buffer[..length]).map_err(io_error(path))?;
        progress.advance(length as u64);
    }
    file.as_file().sync_all().and_then(|()| Ok(file.persist(path)?)).map(|_| true).map_err(io_error(path))
}
