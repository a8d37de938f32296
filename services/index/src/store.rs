//! Files of records that are read one at a time, by position. They are not mapped, so they take no server's memory.
//!
//! A packed file begins with a zstd dictionary, and each record is a frame of its own, so that it stays one read.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use positioned_io::{RandomAccessFile, ReadAt};
use rayon::prelude::*;
use tempfile::{SpooledData, SpooledTempFile};
use zstd::bulk::Compressor;
use zstd::dict::{DecoderDictionary, EncoderDictionary};
use zstd::zstd_safe::{self, CParameter, DCtx};

use crate::error::{At, Result, invalid};

const LEVEL: i32 = 3;
const DICTIONARY_BYTES: usize = 96 << 10;
/// Fewer records are not worth a dictionary, and more make it no better.
const SAMPLES: std::ops::Range<usize> = 1_000..8_000;
/// Far above any record, and what a damaged length can ask for.
const MAX_RECORD_BYTES: usize = 256 << 20;
pub(crate) const LENGTH_BYTES: u64 = size_of::<u32>() as u64;

/// Where a record is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub(crate) start: u64,
    pub(crate) bytes: u32,
}

/// Writes some bytes after their length, and returns how many that makes.
pub(crate) fn write_counted(file: &mut impl Write, bytes: &[u8]) -> io::Result<u64> {
    file.write_all(&(bytes.len() as u32).to_le_bytes())?;
    file.write_all(bytes).map(|()| LENGTH_BYTES + bytes.len() as u64)
}

pub(crate) fn read_counted(file: &mut impl io::Read) -> io::Result<Vec<u8>> {
    let mut length = [0; LENGTH_BYTES as usize];
    file.read_exact(&mut length)?;
    let length = Some(u32::from_le_bytes(length) as usize).filter(|length| *length <= MAX_RECORD_BYTES);
    let mut bytes = vec![0; length.ok_or_else(|| invalid("a record's length is wrong"))?];
    file.read_exact(&mut bytes).map(|()| bytes)
}

pub(crate) struct Packer(EncoderDictionary<'static>);

impl Packer {
    /// Begins a file with a dictionary for records like these, and says how many bytes that took.
    pub(crate) fn begin(file: &mut impl Write, records: &[&[u8]]) -> io::Result<(Self, u64)> {
        // The step is odd, since two sorts of record may take turns.
        let samples: Vec<&[u8]> = records.iter().copied().step_by((records.len() / SAMPLES.end + 1) | 1).collect();
        let trained = (samples.len() >= SAMPLES.start).then(|| zstd::dict::from_samples(&samples, DICTIONARY_BYTES));
        // Training refuses records that are too much alike, and they do without.
        let dictionary = trained.and_then(Result::ok).unwrap_or_default();
        Ok((Self(EncoderDictionary::copy(&dictionary, LEVEL)), write_counted(file, &dictionary)?))
    }

    pub(crate) fn pack(&self, records: &[&[u8]]) -> io::Result<Vec<Vec<u8>>> {
        let packed = records.par_chunks(512).map(|records| {
            let mut compressor = Compressor::with_prepared_dictionary(&self.0)?;
            compressor.set_parameter(CParameter::DictIdFlag(false))?;
            records.iter().map(|record| compressor.compress(record)).collect::<io::Result<Vec<_>>>()
        });
        Ok(packed.collect::<io::Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

pub(crate) struct Unpacker(DecoderDictionary<'static>);

impl Unpacker {
    /// Reads a file's dictionary, and says how many bytes that took.
    pub(crate) fn begin(file: &mut impl io::Read) -> io::Result<(Self, u64)> {
        let dictionary = read_counted(file)?;
        // The library panics on a dictionary that it cannot load.
        zstd_safe::DDict::try_create(&dictionary).ok_or_else(|| invalid("its dictionary is unusable"))?;
        Ok((Self(DecoderDictionary::copy(&dictionary)), LENGTH_BYTES + dictionary.len() as u64))
    }

    pub(crate) fn unpack(&self, frame: &[u8]) -> io::Result<Vec<u8>> {
        thread_local!(static CONTEXT: RefCell<DCtx<'static>> = RefCell::default());
        let length =
            zstd_safe::get_frame_content_size(frame).ok().flatten().filter(|own| *own <= MAX_RECORD_BYTES as u64);
        let mut record = Vec::with_capacity(length.ok_or_else(|| invalid("a record is no zstd frame"))? as usize);
        let outcome = CONTEXT.with_borrow_mut(|own| own.decompress_using_ddict(&mut record, frame, self.0.as_ddict()));
        outcome.map(|_| record).map_err(|code| invalid(zstd_safe::get_error_name(code)))
    }
}

enum Bytes {
    Memory(Vec<u8>),
    File(RandomAccessFile),
}

pub(crate) struct Store {
    bytes: Bytes,
    unpacker: Option<Unpacker>,
}

impl Store {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).and_then(RandomAccessFile::try_new).at(path)?;
        Ok(Self { bytes: Bytes::File(file), unpacker: None })
    }

    pub(crate) fn open_packed(path: &Path) -> Result<Self> {
        let (unpacker, _) = File::open(path).and_then(|mut file| Unpacker::begin(&mut file)).at(path)?;
        Ok(Self { unpacker: Some(unpacker), ..Self::open(path)? })
    }

    pub(crate) fn of_spool(spool: SpooledTempFile) -> io::Result<Self> {
        let bytes = match spool.into_inner() {
            SpooledData::InMemory(bytes) => Bytes::Memory(bytes.into_inner()),
            SpooledData::OnDisk(file) => Bytes::File(RandomAccessFile::try_new(file)?),
        };
        Ok(Self { bytes, unpacker: None })
    }

    pub(crate) fn read(&self, start: u64, bytes: u32) -> io::Result<Vec<u8>> {
        let mut buffer = vec![0; bytes as usize];
        match &self.bytes {
            Bytes::Memory(memory) => memory.read_exact_at(start, &mut buffer)?,
            Bytes::File(file) => file.read_exact_at(start, &mut buffer)?,
        }
        match &self.unpacker {
            Some(unpacker) => unpacker.unpack(&buffer),
            None => Ok(buffer),
        }
    }
}
