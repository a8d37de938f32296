//! Products from a line of text, and files of cases.

use std::path::Path;

use giftgenius_catalog::{Currency, Gift, GiftId, Money, Text, Variant};
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub(crate) fn gift(title: &str, description: &str) -> Gift {
    Gift {
        id: GiftId("product".into()),
        texts: vec![Text { title: title.into(), description: description.into(), ..Text::default() }],
        variants: vec![Variant::new("product", Money::new(20.into(), Currency::USD))],
        ..Gift::default()
    }
}

/// The `[[case]]` tables of the files in a folder of `tests/it/`. They are read at run time, so a new case needs no build.
pub(crate) fn cases<T: DeserializeOwned>(folder: &str) -> Vec<T> {
    #[derive(Deserialize)]
    struct File<T> {
        case: Vec<T>,
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it").join(folder);
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: &std::path::PathBuf| {
        let text = std::fs::read_to_string(path).unwrap();
        toml::from_str::<File<T>>(&text).unwrap_or_else(|cause| panic!("{}: {cause}", path.display())).case
    };
    let cases: Vec<T> = paths.iter().flat_map(read).collect();
    assert!(!cases.is_empty(), "{} has no cases", folder.display());
    cases
}

/// Fails with every fault at once.
#[track_caller]
pub(crate) fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

/// What is wrong with the values found, given those that must and must not be among them.
pub(crate) fn list_faults(sort: &str, found: &[&str], wanted: &[String], unwanted: &[String]) -> Vec<String> {
    let lacking = wanted.iter().filter(|value| !found.contains(&value.as_str()));
    let present = unwanted.iter().filter(|value| found.contains(&value.as_str()));
    let lacking = lacking.map(|value| format!("{sort} {found:?} lack {value}"));
    lacking.chain(present.map(|value| format!("{sort} {found:?} hold {value}"))).collect()
}
