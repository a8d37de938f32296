//! The file in which live updates are durable.
//!
//! Its first line is a JSON header. Every other is a CRC-32 in hexadecimal, a space, and a JSON array of updates
//! that were acknowledged together. A last line that is incomplete was never acknowledged, and is dropped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::update::Update;
use crate::error::{At, IndexError, Result};
use crate::files::replace_file;

/// Where live updates are durable.
pub trait Journal: Send {
    /// Passes on the updates that others added since the last call. It may repeat earlier ones.
    fn read_new(&mut self, take: &mut dyn FnMut(Update)) -> Result<()>;
    /// Returns once the updates are durable.
    fn append(&mut self, updates: &[Update]) -> Result<()>;
    /// Whether it has been deleted or put back from a copy since it was written, so that it must be rewritten.
    fn may_lack_updates(&self) -> bool {
        false
    }
    fn is_overgrown(&self) -> bool;
    /// Replaces all that was read or appended with the updates that still matter.
    fn rewrite(&mut self, updates: &[Update]) -> Result<()>;
}

const FORMAT: u32 = 1;
/// It is rewritten without outdated updates once it has doubled, and is at least this long.
const COMPACT_FROM_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// Tells a follower that the file was rewritten.
    written: Timestamp,
}

fn line(updates: &[Update]) -> io::Result<Vec<u8>> {
    let json = serde_json::to_string(updates)?;
    Ok(format!("{:08x} {json}\n", crc32fast::hash(json.as_bytes())).into_bytes())
}

fn parse(line: &[u8]) -> Option<Vec<Update>> {
    let (sum, json) = std::str::from_utf8(line).ok()?.strip_suffix('\n')?.split_once(' ')?;
    (u32::from_str_radix(sum, 16) == Ok(crc32fast::hash(json.as_bytes()))).then(|| serde_json::from_str(json).ok())?
}

pub(super) struct JournalFile {
    path: PathBuf,
    /// The header's time, and the end of the last whole line.
    written: Option<Timestamp>,
    end: u64,
    compacted_end: u64,
    /// The file is not the one that was last read or written, so it may lack updates.
    is_replaced: bool,
}

impl JournalFile {
    pub(super) fn new(index: &Path) -> Self {
        Self { path: index.join("journal"), written: None, end: 0, compacted_end: 0, is_replaced: false }
    }

    fn damaged(&self, byte: u64) -> IndexError {
        IndexError::DamagedJournal { path: self.path.clone(), byte }
    }
}

impl Journal for JournalFile {
    fn read_new(&mut self, take: &mut dyn FnMut(Update)) -> Result<()> {
        let path = &self.path;
        let mut reader = match File::open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                self.is_replaced |= self.written.is_some();
                return Ok(());
            }
            file => BufReader::new(file.at(path)?),
        };
        let mut text = Vec::new();
        let header_end = reader.read_until(b'\n', &mut text).at(path)? as u64;
        let header = serde_json::from_slice::<Header>(&text).ok();
        let is_cut = reader.get_ref().metadata().at(path)?.len() < self.end;
        let is_same = header.as_ref().is_some_and(|header| Some(header.written) == self.written) && !is_cut;
        self.is_replaced |= self.written.is_some() && !is_same;
        let header = header.ok_or_else(|| self.damaged(0))?;
        if header.format > FORMAT {
            return Err(IndexError::NewerFormat { path: path.clone(), found: header.format });
        } else if !is_same {
            (self.written, self.end) = (Some(header.written), header_end);
        }
        reader.seek(SeekFrom::Start(self.end)).at(path)?;
        loop {
            text.clear();
            let length = reader.read_until(b'\n', &mut text).at(path)? as u64;
            match parse(&text) {
                Some(updates) => updates.into_iter().for_each(&mut *take),
                None if !text.ends_with(b"\n") || reader.fill_buf().at(path)?.is_empty() => return Ok(()),
                None => return Err(self.damaged(self.end)),
            }
            self.end += length;
        }
    }

    /// If it fails, the updates will not be read back.
    fn append(&mut self, updates: &[Update]) -> Result<()> {
        if self.written.is_none() {
            self.rewrite(&[])?;
        }
        let line = line(updates).at(&self.path)?;
        let mut file = File::options().write(true).open(&self.path).at(&self.path)?;
        let length = file.metadata().at(&self.path)?.len();
        if length < self.end {
            return Err(self.damaged(length));
        }
        let mut write = || {
            if length != self.end {
                file.set_len(self.end)?;
            }
            file.seek(SeekFrom::Start(self.end))?;
            file.write_all(&line)?;
            file.sync_data()
        };
        write().inspect_err(|_| drop(file.set_len(self.end))).at(&self.path)?;
        self.end += line.len() as u64;
        Ok(())
    }

    fn may_lack_updates(&self) -> bool {
        self.is_replaced
    }

    fn is_overgrown(&self) -> bool {
        self.end > COMPACT_FROM_BYTES.max(2 * self.compacted_end)
    }

    fn rewrite(&mut self, updates: &[Update]) -> Result<()> {
        let header = Header { format: FORMAT, written: Timestamp::now() };
        let mut end = 0;
        // If the disk is too full for this, it is not tried again at once.
        self.compacted_end = self.end;
        let replaced = replace_file(&self.path, |file| {
            let mut out = BufWriter::new(file);
            writeln!(out, "{}", serde_json::to_string(&header)?)?;
            updates.chunks(1).try_for_each(|update| out.write_all(&line(update)?))?;
            end = out.stream_position()?;
            out.flush()
        });
        match replaced {
            Ok(()) => (self.written, self.end, self.compacted_end) = (Some(header.written), end, end),
            // The new file may be in place all the same, and the next line must follow its last.
            Err(_) => drop(self.read_new(&mut drop)),
        }
        // A file whose name may not have reached the disk is written again before anything is added to it.
        self.is_replaced = replaced.is_err() && (self.is_replaced || self.written == Some(header.written));
        replaced
    }
}
