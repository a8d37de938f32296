//! Opens a file as text, and keeps count of lines and of the size of the record being read.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, BufRead, Cursor, Read, Write};
use std::rc::Rc;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use giftgenius_catalog::Progress;
use xxhash_rust::xxh3::Xxh3;

use crate::error::Fault;

pub(crate) const MAX_RECORD_BYTES: usize = 8 << 20;
pub(crate) const MAX_FEED_BYTES: u64 = 32 << 30;
/// Formats are recognised from this much.
const CHUNK_BYTES: u64 = 256 << 10;

pub(crate) enum Content<'a> {
    Text(Input<'a>),
    Workbook(File),
}

type Bytes<'a> = Box<dyn Read + 'a>;

/// Watches a feed's bytes go by.
pub(crate) struct Meter<'a> {
    pub(crate) progress: &'a dyn Progress,
    digest: RefCell<Xxh3>,
    /// The text around the place where reading stopped.
    last_chunk: Cell<Vec<u8>>,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(progress: &'a dyn Progress) -> Self {
        Self { progress, digest: RefCell::default(), last_chunk: Cell::default() }
    }

    pub(crate) fn digest(&self) -> u64 {
        self.digest.borrow().digest()
    }

    /// Only for a refusal's advice: no text is ever decoded by a guess.
    pub(crate) fn likely_encoding(&self) -> String {
        let mut detector = chardetng::EncodingDetector::new();
        detector.feed(&self.last_chunk.take(), false);
        detector.guess(None, false).name().to_lowercase()
    }
}

struct Counted<'a>(File, &'a Meter<'a>);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.progress.advance(count as u64);
        self.1.digest.borrow_mut().update(&buffer[..count]);
        Ok(count)
    }
}

fn peek(mut bytes: Bytes<'_>) -> io::Result<(Vec<u8>, Bytes<'_>)> {
    let mut start = Vec::new();
    bytes.by_ref().take(CHUNK_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

pub(crate) fn open<'a>(file: File, encoding: Option<&str>, meter: &'a Meter<'a>) -> Result<Content<'a>, Fault> {
    let (mut start, mut bytes) = peek(Box::new(Counted(file, meter)))?;
    if start.starts_with(b"\x1f\x8b") {
        (start, bytes) = peek(Box::new(MultiGzDecoder::new(bytes)))?;
    }
    if start.starts_with(b"PK\x03\x04") {
        // A workbook is read out of order, which a pipe or a gzip stream does not allow.
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut bytes.take(MAX_FEED_BYTES), &mut copy)?;
        copy.flush()?;
        return Ok(Content::Workbook(copy));
    }
    if start.starts_with(b"\xd0\xcf\x11\xe0") || start.starts_with(b"%PDF") {
        return Err(Fault::new("old Excel files and PDFs cannot be read; save the products as .xlsx or CSV"));
    }
    let named = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Fault::new(format!("{label:?} is not an encoding; use a name such as windows-1251")))
    };
    let encoding = encoding.map(named).transpose()?.or_else(|| declared_encoding(&start));
    // UTF-8 passes through untouched, so that a reader can say where it is not valid.
    let encoding = encoding.filter(|encoding| *encoding != encoding_rs::UTF_8);
    // A code page takes any bytes, so a wrong label would garble every word in silence.
    if let Some(encoding) = encoding
        && encoding.is_ascii_compatible()
        && Encoding::for_bom(&start).is_none()
        && shows_utf8(&start)
    {
        return Err(Fault::new(format!("the text is UTF-8, not {}; read it with --encoding utf-8", encoding.name())));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    let text = decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true).build(bytes);
    let mut input = Input {
        text: Box::new(text),
        chunk: Vec::new(),
        used: 0,
        after_cr: false,
        total: 0,
        place: Rc::default(),
        meter,
    };
    input.fill_buf()?;
    Ok(Content::Text(input))
}

/// Whether the start of a text is valid UTF-8 and more than ASCII.
fn shows_utf8(start: &[u8]) -> bool {
    match std::str::from_utf8(start) {
        Ok(text) => !text.is_ascii(),
        Err(error) => error.error_len().is_none() && !start[..error.valid_up_to()].is_ascii(),
    }
}

/// Whether a text's last chunk is UTF-8 but for half a letter at its end.
fn ends_inside_a_letter(chunk: &[u8]) -> bool {
    let carried_over = chunk.iter().take_while(|byte| matches!(**byte, 0x80..=0xbf)).count();
    std::str::from_utf8(&chunk[carried_over..]).is_err_and(|error| error.error_len().is_none())
}

fn cut_short() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "the file was cut short; export or download it again")
}

/// The encoding that an XML declaration names. One that can be read as ASCII is not in UTF-16, whatever it says.
fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    match quick_xml::Reader::from_reader(start.trim_ascii_start()).read_event() {
        Ok(quick_xml::events::Event::Decl(declaration)) => {
            Encoding::for_label_no_replacement(&declaration.encoding()?.ok()?).map(Encoding::output_encoding)
        }
        _ => None,
    }
}

/// Where a reader is, shared with the code that a parsing library calls back.
#[derive(Default)]
pub(crate) struct Place {
    line_breaks: Cell<u64>,
    record_bytes: Cell<usize>,
    mid_line: Cell<bool>,
}

impl Place {
    pub(crate) fn line(&self) -> u64 {
        self.line_breaks.get() + 1
    }

    pub(crate) fn begin_record(&self) {
        self.record_bytes.set(0);
    }

    /// Whether the last byte read was not a line break.
    pub(crate) fn is_mid_line(&self) -> bool {
        self.mid_line.get()
    }
}

/// Decoded text in which every line ends in `\n`. It fails when a record outgrows its limit.
pub(crate) struct Input<'a> {
    text: Bytes<'a>,
    chunk: Vec<u8>,
    used: usize,
    after_cr: bool,
    total: u64,
    place: Rc<Place>,
    meter: &'a Meter<'a>,
}

impl Drop for Input<'_> {
    fn drop(&mut self) {
        let earlier = self.meter.last_chunk.take();
        self.meter.last_chunk.set([earlier, std::mem::take(&mut self.chunk)].concat());
    }
}

impl Input<'_> {
    /// The start of the text, until reading begins.
    pub(crate) fn head(&self) -> &[u8] {
        &self.chunk
    }

    pub(crate) fn place(&self) -> Rc<Place> {
        self.place.clone()
    }

    fn refill(&mut self) -> io::Result<usize> {
        self.meter.last_chunk.set(std::mem::take(&mut self.chunk));
        self.chunk.reserve(CHUNK_BYTES as usize);
        self.used = 0;
        let count = match self.text.by_ref().take(CHUNK_BYTES).read_to_end(&mut self.chunk) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Err(cut_short()),
            outcome => outcome?,
        };
        if (count as u64) < CHUNK_BYTES && ends_inside_a_letter(&self.chunk) {
            return Err(cut_short());
        }
        self.total += count as u64;
        if self.total > MAX_FEED_BYTES {
            return Err(io::Error::other(format!(
                "the feed is over the limit of {} GB; split it",
                MAX_FEED_BYTES >> 30
            )));
        }
        if self.after_cr || memchr::memchr(b'\r', &self.chunk).is_some() {
            self.chunk.retain_mut(|byte| {
                let second_half = std::mem::replace(&mut self.after_cr, *byte == b'\r') && *byte == b'\n';
                if self.after_cr {
                    *byte = b'\n';
                }
                !second_half
            });
        }
        Ok(count)
    }
}

impl BufRead for Input<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.place.record_bytes.get() > MAX_RECORD_BYTES {
            let limit = MAX_RECORD_BYTES >> 20;
            return Err(io::Error::other(format!(
                "a record is over the limit of {limit} MB; look for an unclosed quote or tag"
            )));
        }
        while self.used == self.chunk.len() && self.refill()? > 0 {}
        Ok(&self.chunk[self.used..])
    }

    fn consume(&mut self, count: usize) {
        let bytes = &self.chunk[self.used..self.used + count];
        let Some(last) = bytes.last() else { return };
        let place = &self.place;
        place.line_breaks.update(|lines| lines + bytes.iter().filter(|byte| **byte == b'\n').count() as u64);
        place.record_bytes.update(|size| size + count);
        place.mid_line.set(*last != b'\n');
        self.used += count;
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
