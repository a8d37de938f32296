//! What the run needs from a search engine.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use giftgenius_benches::measure::Client;
use giftgenius_index::Snapshot;

#[derive(Clone, Copy)]
pub(crate) struct Indexing {
    /// From the first document until all can be found.
    pub(crate) load: Duration,
    /// Optional work after that, which makes searches faster.
    pub(crate) merge: Duration,
}

pub(crate) trait Engine {
    fn name(&self) -> &'static str;

    /// The work that GiftGenius does and that this engine is spared.
    fn does_not(&self) -> Vec<&'static str>;

    /// Whether it reads a shopper's words itself, rather than being handed interests and stems.
    fn reads_words(&self) -> bool {
        false
    }

    /// The length of its warm-up, in phases.
    fn warm_up_phases(&self) -> u32 {
        1
    }

    /// Builds its index and leaves nothing running, so that a server's peak memory is that of serving.
    fn index(&self, snapshot: &Snapshot) -> Result<Indexing>;

    fn data_folder(&self) -> PathBuf;

    fn serve(&self) -> Result<Box<dyn Server>>;
}

/// A running engine, which stops when this is dropped.
pub(crate) trait Server: Sync {
    fn process_id(&self) -> u32;

    fn version(&self) -> Result<String>;

    fn connect(&self) -> Result<Box<dyn Client>>;
}

/// What neither peer does.
pub(crate) const NO_PEER_DOES: [&str; 7] = [
    "tag products: it is given GiftGenius's tags and stems",
    "read a request's words, or look up the gift that others should be like",
    "count the candidates exactly, or name categories to narrow by",
    "cover each interest, vary the kinds of gift or collapse near copies",
    "write reasons or advice, or pick the variant to show",
    "weigh tact, or withhold restricted goods when no age is given",
    "fall back on related interests, or suggest relaxations for an empty answer",
];
