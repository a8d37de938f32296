//! Where an index lives, and how each command gets at it.

use std::path::PathBuf;

use anyhow::Result;
use giftgenius_index::{IndexDirectory, LiveIndex, Role};

#[derive(clap::Args, Clone)]
pub(crate) struct Location {
    /// The index's directory
    #[arg(long, value_name = "DIR", env = "GIFTGENIUS_INDEX")]
    pub(crate) index: PathBuf,
}

impl Location {
    pub(crate) fn directory(&self) -> IndexDirectory {
        IndexDirectory::new(&self.index)
    }

    /// The index as a server would serve it now, live updates included.
    pub(crate) fn open_to_read(&self) -> Result<LiveIndex> {
        Ok(LiveIndex::open(self.directory(), Role::Follower)?)
    }
}
