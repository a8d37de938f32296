//! Reads the feeds and the rates again on a schedule, and has a language model read what is new.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use giftgenius_index::IndexDirectory;

use super::child::Children;
use super::memory::Memory;
use crate::config::Config;

pub(crate) struct Refresher {
    children: Children,
    directory: IndexDirectory,
    feeds: Vec<PathBuf>,
    pause: Duration,
    reindexes: bool,
    enriches: bool,
}

impl Refresher {
    /// `None` unless `[refresh]` or `[enrich]` asks for it.
    pub(crate) fn new(children: &Children, directory: &IndexDirectory, config: &Config) -> Result<Option<Self>> {
        let feeds = config.refresh.feeds.clone();
        let (reindexes, enriches) =
            (config.refresh.every_minutes.is_some() || !feeds.is_empty(), config.enrich_settings()?.server.is_some());
        let Some(minutes) = config.refresh.every_minutes.or((reindexes || enriches).then_some(60.0)) else {
            return Ok(None);
        };
        let pause = Duration::try_from_secs_f64(minutes * 60.0).ok().filter(|pause| !pause.is_zero());
        let pause = pause.context("refresh.every_minutes must be a positive number")?;
        Ok(Some(Self { children: children.clone(), directory: directory.clone(), feeds, pause, reindexes, enriches }))
    }

    pub(crate) fn has_feeds(&self) -> bool {
        !self.feeds.is_empty()
    }

    /// Whether a feed may have changed, which for a file shows without reading it.
    fn has_news(&self) -> bool {
        let memory = Memory::of(&self.directory);
        self.feeds.iter().any(|feed| !memory.has_seen(feed))
    }

    /// Returns whether it read the feeds anew.
    pub(crate) fn refresh(&self) -> Result<bool> {
        let arguments: Vec<OsString> = match self.has_news() {
            true => ["--scheduled".into(), "--".into()].into_iter().chain(self.feeds.iter().map(Into::into)).collect(),
            false => vec!["--scheduled".into(), "--rates-only".into()],
        };
        Ok(self.run("reindex", &arguments)?["indexed"].is_u64())
    }

    /// A reindex asks about what is unread by itself.
    fn round(&self) -> Result<()> {
        let has_reindexed = self.reindexes && self.refresh()?;
        if self.enriches && !has_reindexed { self.run("enrich", &[]).map(drop) } else { Ok(()) }
    }

    fn run(&self, name: &str, arguments: &[OsString]) -> Result<serde_json::Value> {
        let report = self.children.run(name, arguments)?;
        for warning in report["warnings"].as_array().into_iter().flatten().filter_map(|warning| warning.as_str()) {
            tracing::warn!("{warning}");
        }
        if let Some(generation) = report["generation"].as_u64() {
            tracing::info!(
                generation,
                indexed = report["indexed"].as_u64(),
                skipped = report["skipped"].as_u64(),
                "refreshed"
            );
        }
        Ok(report)
    }

    pub(crate) fn keep_refreshing(self) {
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(self.pause);
                if let Err(error) = self.round() {
                    tracing::error!(error = format!("{error:#}"), "the refresh failed, so the catalog stays as it was");
                }
            }
        });
    }
}
