//! Finds the shop's settings that name no product.

use std::sync::atomic::{AtomicBool, Ordering};

use giftgenius_catalog::{Curation, Gift};

/// The entries of `hide` and `boost`, and whether each has named a product yet.
pub(crate) struct Unmatched<'a>(Vec<(&'static str, &'a str, AtomicBool)>);

impl<'a> Unmatched<'a> {
    pub(crate) fn of(curation: &'a Curation) -> Self {
        let entries =
            curation.hide.iter().map(|name| ("hide", name)).chain(curation.boost.keys().map(|name| ("boost", name)));
        Self(entries.map(|(setting, name)| (setting, name.as_str(), AtomicBool::new(false))).collect())
    }

    pub(crate) fn note(&self, gift: &Gift) {
        for (_, name, is_matched) in &self.0 {
            if !is_matched.load(Ordering::Relaxed) && gift.is_named(name) {
                is_matched.store(true, Ordering::Relaxed);
            }
        }
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let unmatched = self.0.iter().filter(|(.., is_matched)| !is_matched.load(Ordering::Relaxed));
        unmatched.map(|(setting, name, _)| {
            format!("catalog.{setting} lists {name:?}, which is no id, tag or category in the feed; check its spelling")
        })
    }
}
