//! GiftGenius as a shop runs it: `reindex` on a feed, then `serve`, asked over gRPC.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use giftgenius_benches::catalog;
use giftgenius_benches::measure::Client;
use giftgenius_benches::server::{GiftGenius, binary};
use giftgenius_index::Snapshot;

use crate::engine::{Engine, Indexing, Server};

/// Its index is built first and always, since the peers' documents and the requests come from it.
pub(crate) struct Ours {
    pub(crate) index: PathBuf,
    indexing: Indexing,
}

impl Ours {
    pub(crate) fn build(folder: &Path, products: u64) -> Result<Self> {
        let (feed, index, binary) = (folder.join("feed.csv"), folder.join("giftgenius"), binary()?);
        eprintln!("generating {products} products");
        catalog::write(products, catalog::SEED, catalog::Format::Csv, File::create(&feed)?)?;
        eprintln!("giftgenius: tagging and indexing");
        let started = Instant::now();
        let output = Command::new(binary).arg("reindex").arg(&feed).arg("--index").arg(&index).output()?;
        let indexing = Indexing { load: started.elapsed(), merge: Duration::ZERO };
        ensure!(output.status.success(), "reindex failed: {}", String::from_utf8_lossy(&output.stderr));
        std::fs::remove_file(feed)?;
        Ok(Self { index, indexing })
    }
}

impl Engine for Ours {
    fn name(&self) -> &'static str {
        "giftgenius"
    }

    fn does_not(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn reads_words(&self) -> bool {
        true
    }

    fn index(&self, _: &Snapshot) -> Result<Indexing> {
        Ok(self.indexing)
    }

    /// The rest is its record of the requests, which the peers do not keep.
    fn data_folder(&self) -> PathBuf {
        self.index.join("generations")
    }

    fn serve(&self) -> Result<Box<dyn Server>> {
        Ok(Box::new(GiftGenius::serve(&self.index)?))
    }
}

impl Server for GiftGenius {
    fn process_id(&self) -> u32 {
        self.process.id()
    }

    fn version(&self) -> Result<String> {
        Ok(env!("CARGO_PKG_VERSION").to_owned())
    }

    fn connect(&self) -> Result<Box<dyn Client>> {
        self.grpc_client()
    }
}
