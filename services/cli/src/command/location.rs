//! Where an index lives, and how each command gets at it.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use giftgenius_catalog::Gift;
use giftgenius_events::EventSettings;
use giftgenius_index::{IndexDirectory, IndexError, LiveIndex, Recipe, Role, upserted};
use giftgenius_storage::{Lag, Mirror, Need};

use crate::config::Config;

#[derive(clap::Args, Clone)]
pub(crate) struct Location {
    /// The index: a directory, or s3://BUCKET/PREFIX
    #[arg(long, value_name = "DIR", env = "GIFTGENIUS_INDEX")]
    pub(crate) index: PathBuf,
}

/// An index's directory on this machine, which for a bucket is a mirror.
pub(crate) struct Site {
    pub(crate) directory: IndexDirectory,
    mirror: Option<Mirror>,
    name: PathBuf,
}

impl Location {
    pub(crate) fn reach(&self, config: &Config, need: Need) -> Result<Site> {
        let url = self.index.to_string_lossy();
        let mirror = match url.split_once("://") {
            None => None,
            Some((scheme, _)) if scheme.eq_ignore_ascii_case("s3") => {
                Some(Mirror::open(&url, &config.storage_cache()?, need)?)
            }
            Some((scheme, _)) => bail!("--index starts with {scheme}://; give a directory, or s3://BUCKET/PREFIX"),
        };
        let directory = mirror.as_ref().map_or_else(|| IndexDirectory::new(&self.index), |own| own.directory().clone());
        Ok(Site { directory, mirror, name: self.index.clone() })
    }

    /// The index as a server would serve it now, live updates included.
    pub(crate) fn open_to_read(&self, config: &Config) -> Result<LiveIndex> {
        Ok(self.reach(config, Need::Current)?.open(Role::Follower)?.0)
    }
}

impl Site {
    pub(crate) fn local(folder: PathBuf) -> Self {
        Self { directory: IndexDirectory::new(&folder), mirror: None, name: folder }
    }

    pub(crate) fn event_settings(&self, config: &Config) -> Result<EventSettings> {
        let root = self.directory.root();
        // The mirrors of one bucket share a database.
        config.event_settings(&self.name, root, root.parent().filter(|_| self.mirror.is_some()).unwrap_or(root))
    }

    pub(crate) fn missing(&self) -> IndexError {
        IndexError::Missing(self.name.clone())
    }

    /// Sends what was written in the directory to its bucket, if it has one.
    pub(crate) fn publish(&mut self) -> Result<()> {
        self.mirror.iter_mut().try_for_each(Mirror::publish)?;
        if self.directory.has_pending_readings() {
            self.directory.settle_readings();
        }
        Ok(())
    }

    /// The products that live updates have brought or replaced since a feed.
    pub(crate) fn upserted(&self, recipe: &Recipe) -> Result<Vec<Gift>> {
        Ok(upserted(&self.directory, self.mirror.as_ref().map(Mirror::journal).transpose()?, recipe)?)
    }

    /// Takes in what another process has published.
    pub(crate) fn fetch(&mut self) -> Result<()> {
        Ok(self.mirror.iter_mut().try_for_each(|mirror| mirror.fetch(Need::Current))?)
    }

    pub(crate) fn open(self, role: Role) -> Result<(LiveIndex, Option<Lag>)> {
        ensure!(self.directory.current()?.is_some(), self.missing());
        match self.mirror {
            Some(mirror) => Ok(mirror.follow(role).map(|(index, lag)| (index, Some(lag)))?),
            None => Ok((LiveIndex::open(self.directory, role)?, None)),
        }
    }
}
