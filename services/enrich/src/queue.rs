//! Gathers the texts that lack a reading, each once, in a scratch file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use foldhash::HashMap;
use giftgenius_catalog::Gift;
use giftgenius_taxonomy::{Excerpt, TextKey};
use rayon::prelude::*;

pub(crate) type Text = Excerpt<String>;

pub struct Queue {
    file: BufWriter<File>,
    /// How many products have each text.
    unread: HashMap<TextKey, u32>,
    reused: u64,
}

impl Queue {
    pub fn new(scratch: &Path) -> io::Result<Self> {
        Ok(Self { file: BufWriter::new(tempfile::tempfile_in(scratch)?), unread: HashMap::default(), reused: 0 })
    }

    pub fn offer(&mut self, gifts: &[&Gift], is_read: impl Fn(TextKey) -> bool + Sync) -> io::Result<()> {
        let keyed = gifts.par_iter().copied().map(Excerpt::of).map(|text| (text.key(), text));
        let unread: Vec<_> = keyed.filter(|(key, _)| !is_read(*key)).collect();
        self.reused += (gifts.len() - unread.len()) as u64;
        self.file.seek(SeekFrom::End(0))?;
        for (key, text) in unread {
            let products = self.unread.entry(key).or_default();
            *products += 1;
            if *products == 1 {
                serde_json::to_writer(&mut self.file, &text)?;
                self.file.write_all(b"\n")?;
            }
        }
        Ok(())
    }

    pub fn texts(&self) -> usize {
        self.unread.len()
    }

    /// The products that had a reading.
    pub fn reused(&self) -> u64 {
        self.reused
    }

    /// How many of the others have one now, and how many still lack it.
    pub fn read_and_left(&self, is_read: impl Fn(TextKey) -> bool) -> (u64, u64) {
        let count = |wanted| {
            self.unread.iter().filter(|(key, _)| is_read(**key) == wanted).map(|(_, own)| u64::from(*own)).sum()
        };
        (count(true), count(false))
    }

    /// In the catalog's order.
    pub(crate) fn each(&mut self) -> io::Result<impl Iterator<Item = io::Result<Text>> + Send + use<'_>> {
        self.file.rewind()?;
        Ok(BufReader::new(self.file.get_ref()).lines().map(|line| Ok(serde_json::from_str(&line?)?)))
    }
}
