//! Meilisearch, set up to find the top few as fast as it can.
//!
//! It cannot add up weights, so interests are a filter and the prior gives the order. Words are a list of stems, which
//! spares it the indexing of word pairs, and typos and prefixes are off.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use giftgenius_benches::measure::Client;
use giftgenius_benches::server::{Process, free_port};
use giftgenius_benches::workload::Request;
use giftgenius_index::Snapshot;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::documents::{self, Document, SHOWN, budget_in_cents, hits_wanted, other_gender, without_source};
use crate::engine::{Engine, Indexing, NO_PEER_DOES, Server};
use crate::http::{Http, JSON_LINES};

const POLL: Duration = Duration::from_millis(100);

pub(crate) struct Meilisearch {
    program: PathBuf,
    folder: PathBuf,
}

struct Running {
    process: Process,
    port: u16,
}

struct Searcher(Http);

fn settings() -> Value {
    json!({
        "searchableAttributes": ["words"],
        "filterableAttributes": ["interests", "prices", "min_age", "max_age", "gender"],
        "displayedAttributes": SHOWN,
        "rankingRules": ["words", "prior:desc"],
        "typoTolerance": { "enabled": false },
    })
}

fn line(document: &Document) -> serde_json::Result<String> {
    serde_json::to_string(&json!({
        "id": document.id,
        "title": document.title,
        "url": document.url,
        "image": document.image,
        "prices": document.prices,
        "min_age": document.min_age,
        "max_age": document.max_age,
        "gender": document.gender,
        "prior": document.prior,
        "stored": document.stored,
        "interests": Vec::from_iter(document.interests.keys()),
        "words": Vec::from_iter(document.words.keys()),
    }))
}

fn query(request: &Request) -> Value {
    let (lowest, highest) = budget_in_cents(request);
    let mut filter = vec![format!("prices {lowest} TO {highest}")];
    if !request.segments.is_empty() {
        filter.push(format!("interests IN {:?}", request.segments));
    }
    if let Some(age) = request.age {
        filter.extend([format!("min_age <= {age}"), format!("max_age >= {age}")]);
    }
    filter.extend(other_gender(request).map(|gender| format!("gender != {gender}")));
    // The space says that the word is whole, and no prefix.
    let words = request.words.as_ref().map(|stem| format!("{stem} "));
    json!({ "q": words, "filter": filter, "limit": hits_wanted(request) })
}

/// Waits for the task that a write was answered with.
fn finish(http: &Http, enqueued: &Value) -> Result<()> {
    loop {
        let task = http.get(&format!("/tasks/{}", enqueued["taskUid"]))?;
        match task["status"].as_str() {
            Some("succeeded") => return Ok(()),
            Some("enqueued" | "processing") => std::thread::sleep(POLL),
            _ => bail!("a task failed: {task}"),
        }
    }
}

impl Meilisearch {
    pub(crate) fn new(peers: &Path, folder: &Path) -> Self {
        Self { program: peers.join("bin/meilisearch"), folder: folder.join("meilisearch") }
    }

    fn start(&self) -> Result<Running> {
        std::fs::create_dir_all(&self.folder)?;
        let (port, mut command) = (free_port()?, Command::new(&self.program));
        command
            .args(["--no-analytics", "--log-level", "WARN", "--http-payload-size-limit", "100GB", "--db-path", "data"])
            .args(["--http-addr", &format!("127.0.0.1:{port}")])
            .env_clear()
            .env("TMPDIR", &self.folder)
            .current_dir(&self.folder);
        let http = Http::new(port);
        let process = Process::start(&mut command, &self.folder.with_extension("log"), || http.get("/health").is_ok())?;
        Ok(Running { process, port })
    }
}

impl Engine for Meilisearch {
    fn name(&self) -> &'static str {
        "meilisearch"
    }

    fn does_not(&self) -> Vec<&'static str> {
        NO_PEER_DOES.into_iter().chain(["rank by the strength of a match, or by the occasion"]).collect()
    }

    fn index(&self, snapshot: &Snapshot) -> Result<Indexing> {
        let path = self.folder.with_extension("jsonl");
        documents::write(snapshot, &path, line)?;
        let running = self.start()?;
        let http = Http::new(running.port);
        finish(&http, &http.send_json::<Value>("PATCH", "/indexes/gifts/settings", &settings())?)?;
        // It is fastest with its settings first, and then everything in one batch.
        let (file, started) = (File::open(&path)?, Instant::now());
        let enqueued: Value = http.send("POST", "/indexes/gifts/documents?primaryKey=id", JSON_LINES, file)?;
        finish(&http, &enqueued)?;
        let load = started.elapsed();
        let held = http.get("/indexes/gifts/stats")?;
        ensure!(held["numberOfDocuments"] == snapshot.product_count(), "products are missing: {held}");
        std::fs::remove_file(path)?;
        Ok(Indexing { load, merge: Duration::ZERO })
    }

    /// The rest of its data is the queue of tasks, which may still hold the upload.
    fn data_folder(&self) -> PathBuf {
        self.folder.join("data/indexes")
    }

    fn serve(&self) -> Result<Box<dyn Server>> {
        Ok(Box::new(self.start()?))
    }
}

impl Server for Running {
    fn process_id(&self) -> u32 {
        self.process.id()
    }

    fn version(&self) -> Result<String> {
        Ok(Http::new(self.port).get("/version")?["pkgVersion"].as_str().context("it names no version")?.to_owned())
    }

    fn connect(&self) -> Result<Box<dyn Client>> {
        Ok(Box::new(Searcher(Http::new(self.port))))
    }
}

#[derive(Deserialize)]
struct Reply {
    hits: Vec<Hit>,
}

#[derive(Deserialize)]
struct Hit {
    id: String,
}

impl Client for Searcher {
    fn ask(&mut self, request: &Request) -> Result<Vec<String>> {
        let reply: Reply = self.0.send_json("POST", "/indexes/gifts/search", &query(request))?;
        Ok(without_source(reply.hits.into_iter().map(|hit| hit.id), request))
    }
}
