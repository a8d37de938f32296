//! Data built into the binary: the taxonomy, the shopper-facing messages and the sample shop.

use include_dir::{Dir, DirEntry, include_dir};

static TAXONOMY: Dir = include_dir!("$CARGO_MANIFEST_DIR/taxonomy");

/// The sample shop's feed, in the native CSV format.
pub const SAMPLE_CATALOG: &str = include_str!("../sample-shop/catalog.csv");
/// The sample shop's configuration.
pub const SAMPLE_CONFIG: &str = include_str!("../sample-shop/giftgenius.toml");

/// Reasons and advice in Fluent, for English, Ukrainian and Azerbaijani in that order.
pub const MESSAGES: [&str; 3] =
    [include_str!("../messages/en.ftl"), include_str!("../messages/uk.ftl"), include_str!("../messages/az.ftl")];

/// What a language model is told, the form of its answer, and what guards it. The first two are filled from the taxonomy.
pub const ENRICH_PROMPT: &str = include_str!("../enrich/prompt.txt");
pub const ENRICH_SCHEMA: &str = include_str!("../enrich/schema.json");
pub const ENRICH_GUARD: &str = include_str!("../enrich/guard.toml");
/// How its readings are joined with the words' evidence.
pub const ENRICH_WEIGHTS: &str = include_str!("../enrich/weights.toml");

/// The taxonomy's files, as path and text, in the order of their paths.
pub fn taxonomy_files() -> Vec<(&'static str, &'static str)> {
    let folders = std::iter::once(&TAXONOMY).chain(TAXONOMY.dirs());
    let files = folders.flat_map(Dir::entries).filter_map(DirEntry::as_file);
    let mut files: Vec<_> = files.filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?))).collect();
    files.retain(|(path, _)| path.ends_with(".toml"));
    files.sort_unstable();
    files
}
