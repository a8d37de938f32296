//! A generation's gifts, each as JSON. With the manifest they are the truth, from which the rest can be rebuilt.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use giftgenius_catalog::Gift;
use rayon::prelude::*;

use crate::error::{At, IndexError, Result};
use crate::store::{LENGTH_BYTES, Packer, Place, Store, Unpacker, read_counted, write_counted};

const PACKED: &str = "catalog.packed";
/// Format 1 has one gift a line.
const LINES: &str = "catalog.jsonl";
const BATCH_GIFTS: usize = 12_000;
const BATCH_BYTES: usize = 8 << 20;

pub(crate) fn path(generation: &Path) -> PathBuf {
    Some(generation.join(LINES)).filter(|path| path.exists()).unwrap_or_else(|| generation.join(PACKED))
}

pub(crate) fn open(generation: &Path) -> Result<Store> {
    let path = path(generation);
    if path.ends_with(PACKED) { Store::open_packed(&path) } else { Store::open(&path) }
}

pub(crate) struct CatalogWriter {
    file: BufWriter<File>,
    packer: Option<Packer>,
}

impl CatalogWriter {
    pub(crate) fn create(generation: &Path) -> io::Result<Self> {
        Ok(Self { file: BufWriter::with_capacity(1 << 20, File::create(generation.join(PACKED))?), packer: None })
    }

    pub(crate) fn add(&mut self, gifts: &[Vec<u8>]) -> io::Result<()> {
        let gifts: Vec<&[u8]> = gifts.iter().map(Vec::as_slice).collect();
        let packer = match &mut self.packer {
            Some(packer) => packer,
            none => none.insert(Packer::begin(&mut self.file, &gifts)?.0),
        };
        packer.pack(&gifts)?.iter().try_for_each(|frame| write_counted(&mut self.file, frame).map(drop))
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.add(&[]).and_then(|()| self.file.flush())
    }
}

/// Passes every `step`th gift's JSON and place through `convert`, on all cores, and then to `take` in batches.
pub(crate) fn read_with<T: Send>(
    generation: &Path,
    step: usize,
    convert: impl Fn(Vec<u8>, Place) -> io::Result<T> + Sync,
    mut take: impl FnMut(Vec<T>) -> Result<()>,
) -> Result<()> {
    let path = path(generation);
    let mut file = BufReader::with_capacity(1 << 20, File::open(&path).at(&path)?);
    let begun = path.ends_with(PACKED).then(|| Unpacker::begin(&mut file)).transpose().at(&path)?;
    let (unpacker, mut end) = begun.map_or((None, 0), |(unpacker, bytes)| (Some(unpacker), bytes));
    let mut next = || -> io::Result<Option<(Vec<u8>, Place)>> {
        if file.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let (mut record, mut start) = (Vec::new(), end);
        if unpacker.is_some() {
            (record, start) = (read_counted(&mut file)?, end + LENGTH_BYTES);
        } else {
            file.read_until(b'\n', &mut record)?;
        }
        end = start + record.len() as u64;
        Ok(Some((record, Place { start, bytes: (end - start) as u32 })))
    };
    let mut records = std::iter::from_fn(|| next().transpose()).step_by(step).peekable();
    while records.peek().is_some() {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(record) = records.next_if(|_| bytes < BATCH_BYTES && batch.len() < BATCH_GIFTS) {
            let record = record.at(&path)?;
            bytes += record.0.len();
            batch.push(record);
        }
        let converted = batch.into_par_iter().map(|(record, place)| match &unpacker {
            Some(unpacker) => convert(unpacker.unpack(&record)?, place),
            None => convert(record, place),
        });
        take(converted.collect::<io::Result<_>>().map_err(|cause| IndexError::damaged(&path, cause))?)?;
    }
    Ok(())
}

pub(crate) fn read(generation: &Path, step: usize, take: impl FnMut(Vec<(Gift, Place)>) -> Result<()>) -> Result<()> {
    read_with(generation, step, |json, place| Ok((serde_json::from_slice(&json)?, place)), take)
}
