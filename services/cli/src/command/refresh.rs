//! Reads the feeds and the rates again on a schedule.
//!
//! Each round is a `reindex` process of its own, so that its memory and its threads are never the server's.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};

use giftgenius_index::IndexDirectory;

use super::location::Location;
use crate::config::Config;

pub(crate) struct Refresher {
    location: Location,
    directory: IndexDirectory,
    config_file: Option<PathBuf>,
    feeds: Vec<PathBuf>,
    pause: Duration,
}

impl Refresher {
    /// `None` unless `[refresh]` asks for it.
    pub(crate) fn new(
        location: &Location,
        directory: &IndexDirectory,
        config: &Config,
        config_file: Option<PathBuf>,
    ) -> Result<Option<Self>> {
        let feeds = config.refresh.feeds.clone();
        let Some(minutes) = config.refresh.every_minutes.or((!feeds.is_empty()).then_some(60.0)) else {
            return Ok(None);
        };
        let pause = Duration::try_from_secs_f64(minutes * 60.0).ok().filter(|pause| !pause.is_zero());
        let pause = pause.context("refresh.every_minutes must be a positive number")?;
        Ok(Some(Self { location: location.clone(), directory: directory.clone(), config_file, feeds, pause }))
    }

    pub(crate) fn has_feeds(&self) -> bool {
        !self.feeds.is_empty()
    }

    /// Files that were already published are left alone, or a rollback would be undone at the next round.
    fn has_news(&self) -> bool {
        let directory = &self.directory;
        let newest = directory.generations().ok().and_then(|numbers| directory.manifest(*numbers.last()?).ok());
        let changed: std::io::Result<Vec<SystemTime>> =
            self.feeds.iter().map(|feed| feed.metadata()?.modified()).collect();
        let (Some(newest), Ok(changed)) = (newest, changed) else { return self.has_feeds() };
        // A file that was moved into place may be older than the last publishing, but not than that feed.
        changed.iter().max().is_some_and(|last| *last > SystemTime::from(newest.published))
            || changed.iter().min().is_some_and(|first| *first > SystemTime::from(newest.recipe.as_of))
    }

    pub(crate) fn refresh(&self) -> Result<()> {
        let mut reindex = Command::new(std::env::current_exe()?);
        reindex.args(["reindex", "--json", "--index"]).arg(&self.location.index).stdin(Stdio::null());
        reindex.args(self.config_file.iter().flat_map(|file| ["--config".as_ref(), file.as_os_str()]));
        if self.has_news() {
            reindex.arg("--").args(&self.feeds)
        } else {
            reindex.arg("--rates-only")
        };
        let output = reindex.output().context("cannot start reindex")?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ")
        );
        let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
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
        Ok(())
    }

    pub(crate) fn keep_refreshing(self) {
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(self.pause);
                if let Err(error) = self.refresh() {
                    tracing::error!(error = format!("{error:#}"), "the refresh failed, so the catalog stays as it was");
                }
            }
        });
    }
}
