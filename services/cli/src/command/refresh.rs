//! Reads the feeds and the rates again on a schedule, and has a language model read what is new.
//!
//! Each round is a process of its own, so that its memory and its threads are never the server's.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use giftgenius_index::IndexDirectory;

use super::location::Location;
use super::memory::Memory;
use crate::config::Config;

pub(crate) struct Refresher {
    location: Location,
    directory: IndexDirectory,
    config_file: Option<PathBuf>,
    feeds: Vec<PathBuf>,
    pause: Duration,
    reindexes: bool,
    enriches: bool,
}

/// For a round's process: its input is closed however its server ends.
pub(super) fn end_with_server() {
    std::thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(1);
    });
}

impl Refresher {
    /// `None` unless `[refresh]` or `[enrich]` asks for it.
    pub(crate) fn new(
        location: &Location,
        directory: &IndexDirectory,
        config: &Config,
        config_file: Option<PathBuf>,
    ) -> Result<Option<Self>> {
        let feeds = config.refresh.feeds.clone();
        let (reindexes, enriches) =
            (config.refresh.every_minutes.is_some() || !feeds.is_empty(), config.enrich_settings()?.server.is_some());
        let Some(minutes) = config.refresh.every_minutes.or((reindexes || enriches).then_some(60.0)) else {
            return Ok(None);
        };
        let pause = Duration::try_from_secs_f64(minutes * 60.0).ok().filter(|pause| !pause.is_zero());
        let pause = pause.context("refresh.every_minutes must be a positive number")?;
        Ok(Some(Self {
            location: location.clone(),
            directory: directory.clone(),
            config_file,
            feeds,
            pause,
            reindexes,
            enriches,
        }))
    }

    pub(crate) fn has_feeds(&self) -> bool {
        !self.feeds.is_empty()
    }

    /// Whether a feed may have changed, which for a file shows without reading it.
    fn has_news(&self) -> bool {
        let memory = Memory::of(&self.directory);
        self.feeds.iter().any(|feed| !memory.has_seen(feed))
    }

    fn command(&self, name: &str) -> Result<Command> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([name, "--json", "--scheduled", "--index"]).arg(&self.location.index);
        command.args(self.config_file.iter().flat_map(|file| ["--config".as_ref(), file.as_os_str()]));
        Ok(command)
    }

    /// Returns whether it read the feeds anew.
    pub(crate) fn refresh(&self) -> Result<bool> {
        let mut reindex = self.command("reindex")?;
        match self.has_news() {
            true => reindex.arg("--").args(&self.feeds),
            false => reindex.arg("--rates-only"),
        };
        Ok(Self::run(reindex)?["indexed"].is_u64())
    }

    /// A reindex asks about what is unread by itself.
    fn round(&self) -> Result<()> {
        let has_reindexed = self.reindexes && self.refresh()?;
        if self.enriches && !has_reindexed { Self::run(self.command("enrich")?).map(drop) } else { Ok(()) }
    }

    fn run(mut command: Command) -> Result<serde_json::Value> {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().context("cannot start a process")?;
        let _lifeline = child.stdin.take();
        let output = child.wait_with_output()?;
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
