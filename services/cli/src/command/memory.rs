//! What one `reindex` leaves for the next, in its generation's manifest. A field may be added, but never renamed.

use std::collections::BTreeMap;
use std::path::Path;

use giftgenius_feeds::{Source, display_name};
use giftgenius_index::IndexDirectory;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::flags::Flags;
use crate::config::Kept;

/// How many exports are known again by their content, and how many feeds' flags are kept.
const EXPORTS: usize = 200;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    pub(super) settings: Kept,
    /// By feed, the most recently read last.
    flags: Vec<(String, Flags)>,
    /// The digests of exports, each with the moment that it describes. The most recently read is last.
    exports: Vec<(u64, Timestamp)>,
    /// The feeds of the last run, each with its digest and its file's time.
    last_read: BTreeMap<String, (u64, Timestamp)>,
}

/// A file is known by its name, wherever it is saved, and a URL without its password and query.
fn name(feed: &str) -> String {
    match Path::new(feed).file_name() {
        Some(name) if !feed.contains("://") => name.to_string_lossy().into_owned(),
        _ => display_name(feed),
    }
}

fn put_last<K: PartialEq, V>(list: &mut Vec<(K, V)>, key: K, value: V) {
    list.retain(|(own, _)| *own != key);
    list.push((key, value));
    list.drain(..list.len().saturating_sub(EXPORTS));
}

impl Memory {
    /// The newest generation's, since a rollback does not make the last run unhappen.
    pub(super) fn of(directory: &IndexDirectory) -> Self {
        directory
            .manifests()
            .next()
            .and_then(|newest| serde_json::from_value(newest.recipe.memory).ok())
            .unwrap_or_default()
    }

    pub(super) fn forget_choices(&mut self) {
        (self.settings, self.flags) = Default::default();
    }

    pub(super) fn flags_of(&self, feed: &str) -> Option<&Flags> {
        self.flags.iter().find(|(own, _)| *own == name(feed)).map(|(_, flags)| flags)
    }

    /// Whether the last run read this very file.
    pub(super) fn has_seen(&self, feed: &Path) -> bool {
        let modified =
            feed.metadata().and_then(|file| file.modified()).ok().and_then(|time| Timestamp::try_from(time).ok());
        self.last_read.get(&feed.to_string_lossy().into_owned()).is_some_and(|(_, time)| Some(*time) == modified)
    }

    /// Whether the last run read these exports and no others.
    pub(super) fn has_read(&self, sources: &[Source]) -> bool {
        let sorted = |mut digests: Vec<u64>| {
            digests.sort_unstable();
            digests
        };
        sorted(self.last_read.values().map(|(digest, _)| *digest).collect())
            == sorted(sources.iter().map(|one| one.digest).collect())
    }

    /// Notes a run's feeds, and returns the moment of each. An export that is copied or downloaded again keeps its own.
    pub(super) fn note(&mut self, feeds: &[(&String, &Flags, Source)], as_of: Option<Timestamp>) -> Vec<Timestamp> {
        self.last_read.clear();
        let note = |(feed, flags, source): &(&String, &Flags, Source)| {
            let known = self.exports.iter().find(|(digest, _)| *digest == source.digest).map(|(_, time)| *time);
            let time = as_of.or(known).unwrap_or(source.time);
            put_last(&mut self.exports, source.digest, time);
            put_last(&mut self.flags, name(feed), (*flags).clone());
            // Two URLs may differ only in their queries.
            let mut key = display_name(feed);
            while self.last_read.contains_key(&key) {
                key.push('+');
            }
            self.last_read.insert(key, (source.digest, source.time));
            time
        };
        feeds.iter().map(note).collect()
    }
}
