//! OpenSearch, set up to find the top few as fast as it can.
//!
//! Tags are `rank_features` in one merged segment that is sorted by the prior, so Lucene skips the blocks that cannot
//! reach the top. Ranges are tested on doc values, only for the documents that are left.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use giftgenius_benches::measure::Client;
use giftgenius_benches::server::{Process, free_port};
use giftgenius_benches::workload::Request;
use giftgenius_index::Snapshot;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::documents::{self, ANY_OCCASION, SHOWN, budget_in_cents, hits_wanted, other_gender, without_source};
use crate::engine::{Engine, Indexing, NO_PEER_DOES, Server};
use crate::http::{Http, JSON_LINES};

/// OpenSearch refuses to run as root.
const NOBODY: u32 = 65_534;
const INDEXING_HEAP: &str = "1g";
const SERVING_HEAP: &str = "512m";
const DOCUMENTS_PER_BULK: usize = 5_000;
const NODE_SETTINGS: &str = "\
discovery.type: single-node
network.host: 127.0.0.1
cluster.routing.allocation.disk.threshold_enabled: false
indices.memory.index_buffer_size: 30%
";

pub(crate) struct OpenSearch {
    home: PathBuf,
    java_home: PathBuf,
    folder: PathBuf,
}

struct Running {
    process: Process,
    port: u16,
}

struct Searcher(Http);

fn index_definition() -> Value {
    let column = |kind: &str| json!({ "type": kind, "index": false });
    json!({
        "settings": {
            "number_of_shards": 1,
            "number_of_replicas": 0,
            // No search reads what this packs.
            "codec": "best_compression",
            "refresh_interval": -1,
            "translog.durability": "async",
            "translog.flush_threshold_size": "2gb",
            "requests.cache.enable": false,
            "sort.field": "prior",
            "sort.order": "desc",
        },
        "mappings": {
            "dynamic": "strict",
            "_source": { "includes": ["stored"], "recovery_source_enabled": false },
            "properties": {
                "id": column("keyword"),
                "title": column("keyword"),
                "url": column("keyword"),
                "image": column("keyword"),
                "prices": column("integer"),
                "min_age": column("integer"),
                "max_age": column("integer"),
                "prior": column("integer"),
                "stored": { "type": "text", "index": false },
                "gender": { "type": "keyword", "doc_values": false },
                "interests": { "type": "rank_features" },
                "words": { "type": "rank_features" },
                "occasions": { "type": "rank_features" },
            },
        },
    })
}

fn query(request: &Request) -> Value {
    let feature = |field: &str, name: &str, boost: f64| json!({ "rank_feature": { "field": format!("{field}.{name}"), "linear": {}, "boost": boost } });
    let interests = request.segments.iter().map(|interest| feature("interests", interest, 1.0));
    let mut should: Vec<Value> =
        interests.chain(request.words.iter().map(|stem| feature("words", stem, 1.0))).collect();
    if should.is_empty() {
        should.push(feature("occasions", ANY_OCCASION, 0.55));
        should.extend(request.occasion.map(|occasion| feature("occasions", occasion, 0.45)));
    }
    let (lowest, highest) = budget_in_cents(request);
    let mut filter = vec![json!({ "range": { "prices": { "gte": lowest, "lte": highest } } })];
    if let Some(age) = request.age {
        filter.push(json!({ "range": { "min_age": { "lte": age } } }));
        filter.push(json!({ "range": { "max_age": { "gte": age } } }));
    }
    let must_not = Vec::from_iter(other_gender(request).map(|gender| json!({ "term": { "gender": gender } })));
    json!({
        "size": hits_wanted(request),
        "track_total_hits": false,
        "stored_fields": "_none_",
        "docvalue_fields": SHOWN,
        "query": { "bool": { "should": should, "minimum_should_match": 1, "filter": filter, "must_not": must_not } },
    })
}

/// Sends the file's documents over one connection for each core.
fn bulk_load(port: u16, path: &Path) -> Result<()> {
    let lines = Mutex::new(BufReader::new(File::open(path)?).lines());
    let next_bulk = || -> Result<String> {
        let (mut lines, mut bulk) = (lines.lock().map_err(|_| anyhow!("a loader panicked"))?, String::new());
        for line in lines.by_ref().take(DOCUMENTS_PER_BULK) {
            bulk.extend(["{\"index\":{}}\n", line?.as_str(), "\n"]);
        }
        Ok(bulk)
    };
    (0..rayon::current_num_threads()).into_par_iter().try_for_each(|_| -> Result<()> {
        let http = Http::new(port);
        loop {
            let bulk = next_bulk()?;
            if bulk.is_empty() {
                return Ok(());
            }
            let reply: Value = http.send("POST", "/gifts/_bulk?filter_path=errors,items.*.error", JSON_LINES, bulk)?;
            ensure!(reply["errors"] == false, "a document was refused: {}", reply["items"][0]);
        }
    })
}

impl OpenSearch {
    pub(crate) fn new(peers: &Path, folder: &Path) -> Self {
        Self {
            home: peers.join("libexec/opensearch"),
            java_home: peers.join("lib/jvm"),
            folder: folder.join("opensearch"),
        }
    }

    /// Writes its settings, and hands its folder to another user if this one is root.
    fn configure(&self) -> Result<()> {
        let (shipped, config) = (self.home.join("config"), self.folder.join("config"));
        let options = std::fs::read_to_string(shipped.join("jvm.options"))
            .with_context(|| format!("OpenSearch is not installed in {}", self.home.display()))?;
        // The package leaves this folder out, and OpenSearch does not start without it.
        std::fs::create_dir_all(self.home.join("plugins"))?;
        std::fs::create_dir_all(&config)?;
        // These options would write into the installation.
        let kept = options.lines().filter(|line| !line.contains("logs/") && !line.contains("HeapDump"));
        std::fs::write(config.join("jvm.options"), kept.collect::<Vec<_>>().join("\n"))?;
        std::fs::write(config.join("opensearch.yml"), NODE_SETTINGS)?;
        std::fs::copy(shipped.join("log4j2.properties"), config.join("log4j2.properties"))?;
        if self.folder.metadata()?.uid() == 0 {
            chown(&self.folder, Some(NOBODY), Some(NOBODY))?;
            chown(&config, Some(NOBODY), Some(NOBODY))?;
        }
        Ok(())
    }

    /// Waits until `ready_path` answers. The script replaces itself with the JVM, so the process is the server.
    fn start(&self, heap: &str, ready_path: &str) -> Result<Running> {
        let (port, owner) = (free_port()?, self.folder.metadata()?);
        let mut command = Command::new(self.home.join("bin/opensearch"));
        command
            .arg(format!("-Ehttp.port={port}"))
            .arg(format!("-Etransport.port={}", free_port()?))
            .arg(format!("-Epath.data={}", self.data_folder().display()))
            .arg(format!("-Epath.logs={}", self.folder.join("logs").display()))
            .env("OPENSEARCH_JAVA_HOME", &self.java_home)
            .env("OPENSEARCH_PATH_CONF", self.folder.join("config"))
            .env("OPENSEARCH_TMPDIR", &self.folder)
            .env("OPENSEARCH_JAVA_OPTS", format!("-Xms{heap} -Xmx{heap}"))
            .current_dir(&self.folder);
        if owner.uid() == NOBODY {
            command.uid(owner.uid()).gid(owner.gid());
        }
        let http = Http::new(port);
        let process =
            Process::start(&mut command, &self.folder.with_extension("log"), || http.get(ready_path).is_ok())?;
        Ok(Running { process, port })
    }
}

impl Engine for OpenSearch {
    fn name(&self) -> &'static str {
        "opensearch"
    }

    fn does_not(&self) -> Vec<&'static str> {
        NO_PEER_DOES.into_iter().chain(["weigh the occasion where interests are given"]).collect()
    }

    /// The JVM takes many requests to compile its hot paths.
    fn warm_up_phases(&self) -> u32 {
        5
    }

    fn index(&self, snapshot: &Snapshot) -> Result<Indexing> {
        self.configure()?;
        let path = self.folder.with_extension("jsonl");
        documents::write(snapshot, &path, serde_json::to_string::<documents::Document>)?;
        let running = self.start(INDEXING_HEAP, "/_cluster/health?wait_for_status=green&timeout=1s")?;
        let http = Http::new(running.port);
        let perform = |action: &str| -> Result<()> {
            let reply: Value = http.send("POST", &format!("/gifts/{action}"), "application/json", "")?;
            ensure!(reply["_shards"]["failed"] == 0, "{action} failed: {reply}");
            Ok(())
        };
        http.send_json::<Value>("PUT", "/gifts", &index_definition())?;
        let started = Instant::now();
        bulk_load(running.port, &path)?;
        ["_refresh", "_flush"].into_iter().try_for_each(perform)?;
        let load = started.elapsed();
        eprintln!("opensearch: loaded in {load:.0?}; merging");
        ["_forcemerge?max_num_segments=1", "_refresh", "_flush"].into_iter().try_for_each(perform)?;
        let merge = started.elapsed() - load;
        let held = http.get("/gifts/_count")?;
        ensure!(held["count"] == snapshot.product_count(), "products are missing: {held}");
        std::fs::remove_file(path)?;
        Ok(Indexing { load, merge })
    }

    fn data_folder(&self) -> PathBuf {
        self.folder.join("data")
    }

    fn serve(&self) -> Result<Box<dyn Server>> {
        Ok(Box::new(self.start(SERVING_HEAP, "/gifts/_count")?))
    }
}

impl Server for Running {
    fn process_id(&self) -> u32 {
        self.process.id()
    }

    fn version(&self) -> Result<String> {
        Ok(Http::new(self.port).get("/")?["version"]["number"].as_str().context("it names no version")?.to_owned())
    }

    fn connect(&self) -> Result<Box<dyn Client>> {
        Ok(Box::new(Searcher(Http::new(self.port))))
    }
}

/// `filter_path` leaves nothing of an empty answer.
#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    hits: Hits,
}

#[derive(Default, Deserialize)]
struct Hits {
    hits: Vec<Hit>,
}

#[derive(Deserialize)]
struct Hit {
    fields: Fields,
}

#[derive(Deserialize)]
struct Fields {
    id: Vec<String>,
}

impl Client for Searcher {
    fn ask(&mut self, request: &Request) -> Result<Vec<String>> {
        let path = "/gifts/_search?filter_path=hits.hits.fields,hits.hits._score";
        let reply: Reply = self.0.send_json("POST", path, &query(request))?;
        Ok(without_source(reply.hits.hits.into_iter().flat_map(|hit| hit.fields.id), request))
    }
}
