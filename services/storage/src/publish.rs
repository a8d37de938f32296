//! Sends a mirror's new generation and pointer to the bucket.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::bucket::FORMAT;
use crate::error::{Result, in_cache};
use crate::listing::{Content, FILES, Files, LISTING, Listing};
use crate::{Mirror, StorageError};

/// A file that no generation lists may belong to a reindex that is still uploading.
const UNLISTED_FILES_KEPT: Duration = Duration::from_secs(6 * 3_600);

/// Hidden files are locks and bookkeeping, which each copy makes for itself.
fn gather(folder: &Path, prefix: &str, files: &mut Files) -> Result<()> {
    for entry in fs::read_dir(folder).map_err(in_cache(folder))? {
        let entry = entry.map_err(in_cache(folder))?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if name.starts_with('.') {
            continue;
        } else if path.is_dir() {
            gather(&path, &format!("{prefix}{name}/"), files)?;
        } else {
            files.insert(format!("{prefix}{name}"), Content::of(&path)?);
        }
    }
    Ok(())
}

impl Mirror {
    /// Makes the bucket as the directory is now, unless another process has changed it since it was fetched.
    pub fn publish(&mut self) -> Result<()> {
        let Some(generation) = self.directory.current()? else { return Ok(()) };
        let mut listing = Listing { format: FORMAT, generation, generations: Default::default() };
        for number in self.directory.generations()? {
            listing.generations.insert(number, self.marked(number).map_or_else(|| self.upload(number), Ok)?);
        }
        let (known, version) = self.listed.clone().unzip();
        if known.as_ref() == Some(&listing) {
            return Ok(());
        }
        let json = serde_json::to_vec(&listing).expect("a listing is plain data");
        // A write whose answer was lost is sent again, and then meets itself.
        let is_ours = || Ok::<_, StorageError>(Listing::read(&self.bucket)?.is_some_and(|(now, _)| now == listing));
        if !self.bucket.write_if(LISTING, json, version)? && !is_ours()? {
            return Err(StorageError::Overtaken(self.bucket.url("")));
        }
        listing.generations.iter().try_for_each(|(number, files)| self.mark(*number, files))?;
        self.bucket.prune(FILES, UNLISTED_FILES_KEPT, |name| listing.contents().all(|content| content.xxh3 != name));
        Ok(())
    }

    /// Files that the bucket has already are sent too, which mends a damaged one.
    fn upload(&self, generation: u64) -> Result<Files> {
        let (folder, mut files) = (self.directory.generation_folder(generation), Files::new());
        gather(&folder, "", &mut files)?;
        files.iter().try_for_each(|(name, content)| self.bucket.upload(&folder.join(name), content))?;
        Ok(files)
    }
}
