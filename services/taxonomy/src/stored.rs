//! Mends a stored shop taxonomy that names entries which this release no longer has.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::{ShopTaxonomy, Taxonomy, Trait};

/// The keys that refer to entries, with the sort of entry.
const REFERENCES: [(&str, &str); 10] = [
    ("parent", "interest"),
    ("related", "interest"),
    ("for_children", "interest"),
    ("interests", "interest"),
    ("asked_by", "interest"),
    ("occasions", "occasion"),
    ("like", "occasion"),
    ("traits", "trait"),
    ("kind", "kind"),
    ("stage", "stage"),
];

/// Whether a table makes an entry by itself, and does not only add to a built-in one.
fn is_whole(sort: &str, table: &Value) -> bool {
    let has = |keys: &[&str]| keys.iter().try_fold(table, |value, key| value.get(key)).is_some();
    match sort {
        "interest" | "occasion" => has(&["en", "name"]) && has(&["en", "for"]),
        "kind" => has(&["name", "en"]),
        "stage" => has(&["ages"]),
        _ => sort != "trait",
    }
}

pub(crate) fn pruned(shop: &ShopTaxonomy, built_in: &Taxonomy) -> ShopTaxonomy {
    let Ok(mut file) = shop.text.parse::<Table>() else { return shop.clone() };
    let mut known: BTreeSet<(String, String)> = BTreeSet::new();
    let mut know = |sort: &str, id: &str| known.extend([(sort.to_owned(), id.to_owned())]);
    built_in.interests.iter().for_each(|interest| know("interest", &interest.id));
    built_in.kinds.iter().for_each(|kind| know("kind", &kind.id));
    built_in.occasions.iter().for_each(|occasion| know("occasion", &occasion.id));
    built_in.stages.iter().for_each(|stage| know("stage", &stage.id));
    Trait::ALL.iter().for_each(|one| know("trait", one.id()));
    // Weights that were fitted to other features or interests mean nothing in part.
    file.remove("weights");
    for (sort, tables) in &file {
        let whole = tables.as_table().into_iter().flatten().filter(|(_, table)| is_whole(sort, table));
        whole.for_each(|(id, _)| know(sort, id));
    }
    let exists = |sort: &str, id: &str| known.contains(&(sort.to_owned(), id.to_owned()));
    for (sort, tables) in file.iter_mut().filter_map(|(sort, tables)| Some((sort, tables.as_table_mut()?))) {
        tables.retain(|id, _| exists(sort, id));
        for table in tables.iter_mut().filter_map(|(_, table)| table.as_table_mut()) {
            for (key, sort) in REFERENCES {
                match table.get_mut(key) {
                    Some(Value::String(id)) if !exists(sort, id) => drop(table.remove(key)),
                    Some(Value::Array(ids)) => ids.retain(|id| id.as_str().is_none_or(|id| exists(sort, id))),
                    Some(Value::Table(levels)) => levels.retain(|id, _| exists(sort, id)),
                    _ => {}
                }
            }
        }
    }
    ShopTaxonomy { file: shop.file.clone(), text: file.to_string() }
}
