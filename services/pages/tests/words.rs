//! Every language has every word of the pages.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// Each message by its path, with its placeholders. Plural forms differ by language, so they count as one.
fn messages(words: &Value, path: &str, found: &mut BTreeMap<String, (String, BTreeSet<String>)>) {
    match words.get("other").unwrap_or(words) {
        Value::Object(group) => group.iter().for_each(|(key, own)| messages(own, &format!("{path}.{key}"), found)),
        text => {
            let text = text.as_str().unwrap();
            let names = text.split('{').skip(1).map(|rest| rest.split('}').next().unwrap().to_owned());
            found.insert(path.to_owned(), (text.to_owned(), names.collect()));
        }
    }
}

#[test]
fn each_language_translates_every_message_and_keeps_its_placeholders() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../index-data/languages");
    let read = |path: std::path::PathBuf| {
        let mut found = BTreeMap::new();
        messages(&serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap(), "", &mut found);
        found
    };
    let english = read(folder.join("en/pages.json"));
    let others: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path().join("pages.json"))
        .filter(|path| path.exists() && !path.ends_with("en/pages.json"))
        .collect();
    assert!(english.len() > 100 && others.len() >= 2);
    for path in others {
        let own = read(path.clone());
        assert!(own.keys().eq(english.keys()), "{path:?} has other keys than English");
        for ((key, (text, names)), (original, wanted)) in own.iter().zip(english.values()) {
            assert_eq!(names, wanted, "{path:?}{key}");
            // One word, such as "Budget", may be the same in two languages.
            let words = original.split(' ').filter(|word| !word.contains('{')).count();
            assert!(text != original || words < 2, "{path:?}{key} is still English");
        }
    }
}
