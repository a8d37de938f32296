//! Data built into the binary: the taxonomy, the languages and the sample shop.

use include_dir::{Dir, include_dir};

static TAXONOMY: Dir = include_dir!("$CARGO_MANIFEST_DIR/taxonomy");
static LANGUAGE_FOLDERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/languages");

/// Each language's code, English first, and whether it has messages in which to answer a shopper.
pub const LANGUAGES: &[(&str, bool)] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));

/// The sample shop's feed, in the native CSV format.
pub const SAMPLE_CATALOG: &str = include_str!("../sample-shop/catalog.csv");
/// The sample shop's configuration.
pub const SAMPLE_CONFIG: &str = include_str!("../sample-shop/giftgenius.toml");

/// What a language model is told, the form of its answer, and what guards it. The first two are filled from the taxonomy.
pub const ENRICH_PROMPT: &str = include_str!("../enrich/prompt.txt");
pub const ENRICH_SCHEMA: &str = include_str!("../enrich/schema.json");
pub const ENRICH_GUARD: &str = include_str!("../enrich/guard.toml");
/// How its readings are joined with the words' evidence.
pub const ENRICH_WEIGHTS: &str = include_str!("../enrich/weights.toml");

/// A file's path and its text.
pub type File = (&'static str, &'static str);

fn toml_files(folder: &'static Dir) -> Vec<File> {
    let own = folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)));
    let mut files: Vec<File> = own.chain(folder.dirs().flat_map(toml_files)).collect();
    files.retain(|(path, _)| path.ends_with(".toml"));
    files.sort_unstable();
    files
}

/// What holds in every language, in the order of the files' paths.
pub fn taxonomy_files() -> Vec<File> {
    toml_files(&TAXONOMY)
}

/// One language's words for the taxonomy's entries.
pub fn phrase_files(code: &str) -> Vec<File> {
    LANGUAGE_FOLDERS.get_dir(format!("{code}/phrases")).map(toml_files).unwrap_or_default()
}

/// The text of a file in a language's folder, or nothing if it has none of that name.
pub fn language_file(code: &str, name: &str) -> &'static str {
    LANGUAGE_FOLDERS.get_file(format!("{code}/{name}")).and_then(|file| file.contents_utf8()).unwrap_or_default()
}
