//! Files that staff send, and the one export that is on its way to being published.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use giftgenius_catalog::clip;
use http::StatusCode;
use serde::Deserialize;
use tempfile::TempDir;

use crate::console::Console;
use crate::fields::Fields;
use crate::visit::{Problem, Result};

const MAX_PARTS: usize = 50;
const MAX_VALUE_BYTES: usize = 10_000;

impl From<MultipartError> for Problem {
    fn from(error: MultipartError) -> Self {
        match error.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Self::new(status, "the upload is over the limit that its form names; use the command line")
            }
            status => Self::new(status, "the upload did not arrive whole; send it again"),
        }
    }
}

/// A form's files, under their own names, which go when it is dropped.
pub(crate) struct Received {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) fields: Fields,
    _folder: TempDir,
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Received {
    pub(crate) async fn of(mut form: Multipart) -> Result<Self> {
        let (folder, mut files, mut fields) =
            (tempfile::Builder::new().prefix("giftgenius-upload").tempdir()?, Vec::new(), Fields::default());
        for number in 0.. {
            let Some(mut part) = form.next_field().await? else { break };
            if number == MAX_PARTS {
                return Err(Problem::invalid(format!("the form has over {MAX_PARTS} parts; send fewer files")));
            }
            let name = part.name().unwrap_or_default().to_owned();
            let Some(sent) =
                part.file_name().map(|name| name.replace(|sign: char| sign.is_control() || "/\\:".contains(sign), "_"))
            else {
                let mut value = Vec::new();
                while let Some(chunk) = part.chunk().await? {
                    value.extend(chunk.iter().take(MAX_VALUE_BYTES.saturating_sub(value.len())));
                }
                fields = if value.trim_ascii().is_empty() {
                    fields
                } else {
                    fields.with(&name, String::from_utf8_lossy(&value))
                };
                continue;
            };
            if sent.trim_matches('.').is_empty() {
                continue;
            }
            let place = folder.path().join(number.to_string());
            let path = std::fs::create_dir(&place).map(|()| place.join(clip(&sent, 60)))?;
            let mut file = std::fs::File::create_new(&path)?;
            while let Some(chunk) = part.chunk().await? {
                file.write_all(&chunk)?;
            }
            // An export describes the moment at which it was saved, and must not undo the live updates since.
            let saved =
                fields.text("saved").split(',').nth(files.len()).and_then(|milliseconds| milliseconds.parse().ok());
            let saved =
                saved.and_then(|milliseconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(milliseconds)));
            saved.map(|time| file.set_modified(time)).transpose()?;
            files.push(path);
        }
        if files.is_empty() {
            Err(Problem::invalid("no file was chosen; choose one"))
        } else {
            Ok(Self { files, fields, _folder: folder })
        }
    }
}

#[derive(Clone, Deserialize)]
pub(crate) struct Feed {
    pub(crate) file: String,
    pub(crate) format: String,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Cause {
    pub(crate) cause: String,
    pub(crate) count: u64,
    pub(crate) advice: String,
}

#[derive(Clone, Deserialize)]
pub(crate) struct RowProblem {
    pub(crate) cause: String,
    pub(crate) line: u64,
    pub(crate) id: String,
    pub(crate) message: String,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Named {
    pub(crate) id: String,
    pub(crate) title: String,
}

/// What `reindex --json` prints.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Outcome {
    pub(crate) generation: Option<u64>,
    pub(crate) feeds: Vec<Feed>,
    pub(crate) indexed: u64,
    pub(crate) sold_out: u64,
    pub(crate) skipped: u64,
    pub(crate) added: Option<u64>,
    pub(crate) removed: Option<u64>,
    pub(crate) first_added: Vec<Named>,
    pub(crate) first_removed: Vec<Named>,
    pub(crate) needs_force: bool,
    pub(crate) causes: Vec<Cause>,
    pub(crate) problems: Vec<RowProblem>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum Stage {
    Checking,
    Checked(Outcome, Arc<Received>),
    Publishing,
    Published(Outcome),
    Failed(String),
}

/// The last upload's stage, with a number by which its page names it.
#[derive(Default)]
pub(crate) struct Uploads(Mutex<Option<(u64, Stage)>>);

impl Uploads {
    pub(crate) fn last(&self) -> MutexGuard<'_, Option<(u64, Stage)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Console {
    /// Runs `reindex` in the background, with `flag` and the form's own.
    fn reindex(self: &Arc<Self>, number: u64, upload: Arc<Received>, flag: Option<&'static str>) {
        let (console, fields) = (self.clone(), &upload.fields);
        let values = |name| {
            fields
                .text(name)
                .lines()
                .filter(|line| !line.trim().is_empty())
                .map(move |line| format!("--{name}={}", line.trim()))
        };
        let flags = ["currency", "encoding", "decimal-mark", "map"]
            .into_iter()
            .flat_map(values)
            .chain(flag.into_iter().chain(["--"]).map(str::to_owned));
        let arguments: Vec<OsString> = flags.map(Into::into).chain(upload.files.iter().map(Into::into)).collect();
        std::thread::spawn(move || {
            let outcome = (console.command)("reindex", &arguments);
            let stage = match outcome
                .and_then(|json| serde_json::from_value::<Outcome>(json).map_err(|error| error.to_string()))
            {
                Ok(outcome) if outcome.generation.is_some() => Stage::Published(outcome),
                Ok(outcome) => Stage::Checked(outcome, upload),
                Err(message) => Stage::Failed(
                    upload
                        .files
                        .iter()
                        .fold(message, |text, path| text.replace(&*path.to_string_lossy(), &file_name(path))),
                ),
            };
            *console.uploads.last() = Some((number, stage));
        });
    }

    pub(crate) fn check_upload(self: &Arc<Self>, upload: Received) -> Result<()> {
        let (mut last, number) = (self.uploads.last(), rand::random());
        if matches!(*last, Some((_, Stage::Checking | Stage::Publishing))) {
            return Err(Problem::new(StatusCode::CONFLICT, "another export is being read; wait until it is done"));
        }
        *last = Some((number, Stage::Checking));
        self.reindex(number, Arc::new(upload), Some("--dry-run"));
        Ok(())
    }

    /// Only the upload whose report was on the page.
    pub(crate) fn publish_upload(self: &Arc<Self>, seen: Option<u64>, force: bool) -> Result<()> {
        let mut last = self.uploads.last();
        let Some((number, Stage::Checked(_, upload))) = last.clone().filter(|(number, _)| Some(*number) == seen) else {
            return Err(Problem::new(
                StatusCode::CONFLICT,
                "that export has been published or replaced since its report was shown",
            ));
        };
        *last = Some((number, Stage::Publishing));
        self.reindex(number, upload, force.then_some("--force"));
        Ok(())
    }
}
