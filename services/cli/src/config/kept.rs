//! The settings that shape a catalog, which a `reindex` with no file of settings takes over from the last one.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::Config;
use super::load::set;

/// None of these holds a secret. The taxonomy file and the rates are kept by their content, not their paths.
const KEPT: [(&str, &[&str]); 5] = [
    ("shop", &["url", "product_url", "timezone"]),
    ("catalog", &["hide", "boost"]),
    ("currency", &["per_unit", "indicative"]),
    ("feed", &["currency", "encoding", "map", "ignore", "decimal_mark"]),
    ("semantic", &["enabled", "model", "languages"]),
];

/// As TOML.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Kept(String);

fn entries(table: &Table) -> impl Iterator<Item = (&'static str, &'static str, &Value)> {
    let keys = KEPT.into_iter().flat_map(|(section, keys)| keys.iter().map(move |key| (section, *key)));
    keys.filter_map(|(section, key)| Some((section, key, table.get(section)?.get(key)?)))
}

impl Config {
    pub(crate) fn kept(&self) -> Kept {
        let mut kept = Table::new();
        entries(&self.origin.table).for_each(|(section, key, value)| set(&mut kept, section, Some(key), value.clone()));
        Kept(kept.to_string())
    }

    /// These settings, with the kept ones that they lack, and the names of those.
    pub(crate) fn completed_by(&self, kept: &Kept) -> Result<(Self, Vec<String>)> {
        let (kept, mut table, mut names) = (kept.0.parse::<Table>()?, self.origin.table.clone(), Vec::new());
        for (section, key, value) in entries(&kept) {
            if table.get(section).and_then(|section| section.get(key)).is_none() {
                set(&mut table, section, Some(key), value.clone());
                names.push(format!("{section}.{key}"));
            }
        }
        Ok((Self::of_table(table).context("the last run's settings no longer hold; add --forget")?, names))
    }
}
