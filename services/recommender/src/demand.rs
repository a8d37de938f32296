//! Counts the interests and budgets that found nothing, so that a shop can see what to stock.
//!
//! Only canonical ids and rounded budgets are kept, never a shopper's words.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Miss {
    pub segment: String,
    /// The budget's top in the catalog currency, rounded up to 1, 2 or 5 times a power of ten. `None` for no budget.
    pub budget_up_to: Option<u64>,
    pub requests: u64,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    misses: Vec<Miss>,
}

#[derive(Default)]
struct Counts {
    requests: BTreeMap<(String, Option<u64>), u64>,
    is_unsaved: bool,
}

/// The default one keeps its counts in memory only.
#[derive(Default)]
pub struct Demand {
    path: Option<PathBuf>,
    counts: Mutex<Counts>,
}

/// 1, 2, 5, 10, 20, 50, …
pub(crate) fn round_numbers() -> impl Iterator<Item = u64> {
    (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)))
}

impl Demand {
    /// Reads the counts in an index directory. They are only statistics, so a damaged file starts them afresh.
    pub fn open(index: &Path) -> Self {
        let path = index.join("unmet.json");
        let stored = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
        let misses = stored.into_iter().flat_map(|stored| stored.misses);
        let requests = misses.map(|miss| ((miss.segment, miss.budget_up_to), miss.requests)).collect();
        Self { path: Some(path), counts: Mutex::new(Counts { requests, is_unsaved: false }) }
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record(&self, segment: &str, budget: Option<rust_decimal::Decimal>) {
        let up_to = budget.and_then(|budget| round_numbers().find(|round| budget <= (*round).into()));
        let mut counts = self.counts();
        *counts.requests.entry((segment.to_owned(), up_to)).or_default() += 1;
        counts.is_unsaved = true;
    }

    /// The most asked for first.
    pub fn misses(&self) -> Vec<Miss> {
        let counted = self.counts().requests.clone().into_iter();
        let mut misses: Vec<Miss> =
            counted.map(|((segment, budget_up_to), requests)| Miss { segment, budget_up_to, requests }).collect();
        misses.sort_by_key(|miss| std::cmp::Reverse(miss.requests));
        misses
    }

    pub fn save(&self) -> io::Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| std::mem::take(&mut self.counts().is_unsaved)) else {
            return Ok(());
        };
        let next = path.with_extension("next");
        std::fs::write(&next, serde_json::to_vec(&Stored { format: FORMAT, misses: self.misses() })?)?;
        std::fs::rename(next, path)
    }
}
