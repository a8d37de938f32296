//! A language model's readings, which were paid for and so pass from each generation to the next.
//!
//! A file has a line that names its format, and then a line for each reading: its text's key, a space and JSON.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use giftgenius_catalog::Gift;
use giftgenius_taxonomy::{Excerpt, Reading, TextKey};

use super::manifest::Checksum;
use crate::directory::IndexDirectory;
use crate::error::{At, IndexError, Result, invalid};
use crate::files::{FORMAT, parse_stamped, sync_folder};
use crate::store::Store;

pub(crate) const READINGS: &str = "readings";
const STAMP: &[u8] = b"{\"format\":1}\n";
const KEY_BYTES: usize = 16;

#[derive(Clone, Copy)]
struct Place {
    key: TextKey,
    file: u32,
    bytes: u32,
    start: u64,
}

/// Only the places are held in memory.
#[derive(Default)]
pub struct Readings {
    files: Vec<(Store, PathBuf)>,
    /// Sorted by key, and each key once.
    places: Vec<Place>,
}

impl Readings {
    /// Adds a file, whose readings replace those of the same texts. A last line that is not whole is left out.
    fn add_file(&mut self, path: &Path) -> Result<u64> {
        let (mut reader, mut line) = (BufReader::with_capacity(1 << 20, File::open(path).at(path)?), Vec::new());
        let (mut start, file) = (0, self.files.len() as u32);
        while reader.read_until(b'\n', &mut line).at(path)? > 0 && line.ends_with(b"\n") {
            let key = line.get(..KEY_BYTES).and_then(|key| str::from_utf8(key).ok()?.parse().ok());
            match key {
                Some(key) => self.places.push(Place { key, file, bytes: line.len() as u32, start }),
                None if start == 0 => drop(parse_stamped::<serde::de::IgnoredAny>(&line, FORMAT, path)?),
                None => break,
            }
            start += line.len() as u64;
            line.clear();
        }
        self.files.push((Store::open(path)?, path.to_owned()));
        self.places.sort_by_key(|place| (place.key, std::cmp::Reverse((place.file, place.start))));
        self.places.dedup_by_key(|place| place.key);
        Ok(start)
    }

    /// A generation's own, if its manifest says that it has any.
    pub(crate) fn of_generation(folder: &Path, sum: Option<Checksum>) -> Result<Self> {
        let mut readings = Self::default();
        readings.add_generation(folder, sum).map(|()| readings)
    }

    fn add_generation(&mut self, folder: &Path, sum: Option<Checksum>) -> Result<()> {
        let path = folder.join(READINGS);
        sum.map_or(Ok(()), |sum| sum.check(&path, true).and_then(|()| self.add_file(&path).map(drop)))
    }

    /// All that the next generation starts with: the current one's, those of any that were rolled back, and what an
    /// interrupted run has kept.
    pub fn inherited(directory: &IndexDirectory) -> Result<Self> {
        let (current, mut numbers) = (directory.current().ok().flatten().unwrap_or_default(), directory.generations()?);
        let mut readings = Self::default();
        let mut add = |number: u64| {
            let added = directory
                .manifest(number)
                .and_then(|own| readings.add_generation(&directory.generation_folder(number), own.readings));
            added.inspect_err(|error| tracing::warn!(%error, "a generation's readings are passed over")).is_ok()
        };
        let later = numbers.split_off(numbers.partition_point(|number| *number <= current));
        for number in later {
            add(number);
        }
        // An earlier generation stands in for a damaged one.
        numbers.into_iter().rev().find(|number| add(*number));
        let pending = pending_file(directory);
        if pending.exists() {
            readings.add_file(&pending)?;
        }
        Ok(readings)
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    fn place(&self, key: TextKey) -> Option<Place> {
        self.places.binary_search_by_key(&key, |place| place.key).ok().map(|found| self.places[found])
    }

    pub fn has(&self, key: TextKey) -> bool {
        self.place(key).is_some()
    }

    fn line(&self, place: Place) -> Result<Vec<u8>> {
        let (store, path) = &self.files[place.file as usize];
        store.read(place.start, place.bytes).at(path)
    }

    pub fn get(&self, key: TextKey) -> Result<Option<Reading>> {
        let Some(place) = self.place(key) else { return Ok(None) };
        let damaged = |cause| IndexError::damaged(&self.files[place.file as usize].1, cause);
        serde_json::from_slice(&self.line(place)?[KEY_BYTES..]).map_err(damaged)
    }

    pub(crate) fn of(&self, gift: &Gift) -> Result<Option<Reading>> {
        if self.is_empty() { Ok(None) } else { self.get(Excerpt::of(gift).key()) }
    }

    /// Writes them into a generation's folder, in the order in which they were read. `None` if there are none.
    pub(crate) fn write(&self, folder: &Path) -> Result<Option<Checksum>> {
        if self.is_empty() {
            return Ok(None);
        }
        let (path, mut places) = (folder.join(READINGS), self.places.clone());
        places.sort_unstable_by_key(|place| (place.file, place.start));
        let mut file = BufWriter::with_capacity(1 << 20, File::create(&path).at(&path)?);
        file.write_all(STAMP).at(&path)?;
        let follows =
            |one: &Place, next: &Place| (one.file, one.start + u64::from(one.bytes)) == (next.file, next.start);
        for run in places.chunk_by(follows).flat_map(|run| run.chunks(1_024)) {
            file.write_all(&self.line(Place { bytes: run.iter().map(|place| place.bytes).sum(), ..run[0] })?)
                .at(&path)?;
        }
        file.flush().at(&path)?;
        Checksum::seal(&path).map(Some)
    }
}

/// Where readings wait for the next generation. It is deleted once that has reached its bucket, if it has one.
pub(crate) fn pending_file(directory: &IndexDirectory) -> PathBuf {
    directory.root().join("readings.pending")
}

/// Takes new readings, each batch durably.
pub struct ReadingLog {
    file: File,
    path: PathBuf,
}

impl ReadingLog {
    pub(crate) fn open(directory: &IndexDirectory) -> Result<Self> {
        let path = pending_file(directory);
        let mut file = File::options().create(true).append(true).open(&path).at(&path)?;
        let whole = Readings::default().add_file(&path)?;
        file.set_len(whole).and_then(|()| file.write_all(if whole == 0 { STAMP } else { b"" })).at(&path)?;
        sync_folder(directory.root()).map(|()| Self { file, path })
    }

    pub fn add(&mut self, readings: &[(TextKey, Reading)]) -> Result<()> {
        let mut lines = Vec::new();
        for (key, reading) in readings {
            lines
                .extend(format!("{key} {}\n", serde_json::to_string(reading).map_err(invalid).at(&self.path)?).bytes());
        }
        self.file.write_all(&lines).and_then(|()| self.file.sync_data()).at(&self.path)
    }
}

impl IndexDirectory {
    /// Whether a run has been paid for readings that no generation may hold yet.
    pub fn has_pending_readings(&self) -> bool {
        pending_file(self).metadata().is_ok_and(|file| file.len() > STAMP.len() as u64)
    }

    /// Forgets the waiting readings that the current generation holds, unless a writer is at work.
    pub fn settle_readings(&self) {
        let is_held = || {
            let (number, mut pending) = (self.current().ok()??, Readings::default());
            pending.add_file(&pending_file(self)).ok()?;
            let held =
                Readings::of_generation(&self.generation_folder(number), self.manifest(number).ok()?.readings).ok()?;
            Some(
                pending.places.iter().all(|place| {
                    held.place(place.key).and_then(|own| held.line(own).ok()) == pending.line(*place).ok()
                }),
            )
        };
        if let Ok(_writer) = self.lock()
            && is_held() == Some(true)
        {
            let _ = fs::remove_file(pending_file(self));
        }
    }
}
