//! Delimited text: finds the separator and the header, and catches stray quotes and files that were cut short.

use std::io::Read;
use std::rc::Rc;

use csv::StringRecord;

use super::tabs::Requoted;
use crate::error::Fault;
use crate::options::FeedOptions;
use crate::row::{Notes, Row, Sink};
use crate::source::input::{Input, Place};
use crate::table::reader::{HEADER_SEARCH_ROWS, Table, best_header, header_likeness};

/// Put after the text. If it does not come back as a row of its own, a quote was left open.
const END_MARK: &str = "\u{1}end\u{1}";

fn csv_reader<R: Read>(separator: u8, text: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

/// How much a row looks like a header.
type Likeness<'a> = dyn Fn(&StringRecord) -> (usize, usize) + 'a;

/// The separator under which some row looks most like a header, and that row's place and width.
fn find_header(head: &[u8], likeness: &Likeness) -> (u8, usize, usize) {
    let candidates = [b'|', b'\t', b';', b','].into_iter().filter_map(|separator| {
        let records = csv_reader(separator, head).into_byte_records().take(HEADER_SEARCH_ROWS).flatten();
        let records: Vec<StringRecord> = records.map(StringRecord::from_byte_record_lossy).collect();
        let (place, likeness) = best_header(records.iter().map(likeness))?;
        Some((likeness, (separator, place, records[place].len())))
    });
    candidates.max_by_key(|(likeness, _)| *likeness).map_or((b',', 0, 0), |(_, found)| found)
}

/// Whether a cell holds the end of its own row and the start of a later one, as it does between two stray quotes.
fn swallows_rows(cells: &StringRecord, separator: char) -> bool {
    let last = cells.len().saturating_sub(1);
    let separators = |line: &str| line.matches(separator).count();
    cells.iter().enumerate().any(|(column, cell)| {
        let Some((first, rest)) = cell.split_once('\n') else { return false };
        let (middle, end) = rest.rsplit_once('\n').unwrap_or(("", rest));
        separators(first) == last - column
            && separators(end) == column
            && middle.lines().all(|line| line.is_empty() || separators(line) == last)
            // Prose has a space after its commas.
            && !cell.contains(format!("{separator} ").as_str())
    })
}

/// The rows below a header.
pub(crate) struct Records<'a> {
    reader: csv::Reader<Box<dyn Read + 'a>>,
    place: Rc<Place>,
    separator: u8,
    pub(crate) header: StringRecord,
    pub(crate) header_line: u64,
}

impl<'a> Records<'a> {
    pub(crate) fn open(input: Input<'a>, likeness: &Likeness) -> Result<Self, Fault> {
        if input.head().iter().take(1024).filter(|byte| **byte == 0).count() > 1 {
            return Err(Fault::new(
                "this is not text, or it is UTF-16 with no byte order mark; try --encoding utf-16le",
            ));
        }
        let ((separator, header_place, width), place) = (find_header(input.head(), likeness), input.place());
        let text: Box<dyn Read> =
            if separator == b'\t' { Box::new(Requoted::new(input, width)) } else { Box::new(input) };
        let text: Box<dyn Read> = Box::new(text.chain(std::io::Cursor::new(format!("\n{END_MARK}\n"))));
        let mut records =
            Self { reader: csv_reader(separator, text), place, separator, header: StringRecord::new(), header_line: 1 };
        let mut header = StringRecord::new();
        for _ in 0..=header_place {
            let Some(line) = records.next(&mut header)? else { return Ok(records) };
            records.header_line = line;
        }
        Ok(Self { header, ..records })
    }

    /// Returns the row's line, or `None` at the end.
    pub(crate) fn next(&mut self, cells: &mut StringRecord) -> Result<Option<u64>, Fault> {
        self.place.begin_record();
        let start = self.reader.position().line();
        match self.reader.read_record(cells).map_err(csv::Error::into_kind) {
            Ok(_) if cells.len() == 1 && &cells[0] == END_MARK => Ok(None),
            Ok(_) if cells.iter().next_back().is_none_or(|cell| cell.trim_end().ends_with(END_MARK)) => Err(Fault::at(
                start,
                "a quote here is never closed; close it or, if the file was cut short, export it again",
            )),
            Ok(_) => {
                let inner_breaks = memchr::memchr_iter(b'\n', cells.as_slice().as_bytes()).count() as u64;
                Ok(Some(self.reader.position().line().saturating_sub(1 + inner_breaks)))
            }
            Err(csv::ErrorKind::Io(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => Err(error.into()),
            Err(csv::ErrorKind::Io(error)) => Err(Fault::at(start, error)),
            Err(_) => Err(Fault::not_text(start)),
        }
    }
}

pub(crate) fn read(input: Input, options: &FeedOptions, notes: &mut Notes, sink: &mut Sink) -> Result<(), Fault> {
    let (mut records, mut cells) =
        (Records::open(input, &|cells| header_likeness(cells, options))?, StringRecord::new());
    let mut table = Table::new(records.header.clone(), options)?;
    // The last row's line if that row was short, and how many rows were.
    let (mut ended_short, mut short_rows) = (None, 0);
    // Whether any row has every cell, and whether one of those ends in a blank.
    let (mut has_whole_row, mut keeps_blanks) = (false, false);
    while let Some(line) = records.next(&mut cells)? {
        let short = cells.len() < table.width() && !cells.as_slice().trim().is_empty();
        ended_short = short.then_some(line);
        short_rows += u64::from(short);
        if cells.len() == table.width() && !cells.as_slice().trim().is_empty() {
            (has_whole_row, keeps_blanks) = (true, keeps_blanks || cells[cells.len() - 1].is_empty());
        }
        if cells.len() == table.width() && swallows_rows(&cells, char::from(records.separator)) {
            let why = "a stray quote joins this row to later ones; quote the whole cell and double the quotes in it";
            sink(Row::malformed(line, "", why.to_owned()))?;
        } else {
            table.read_row(line, &cells, sink)?;
        }
    }
    notes.trims_rows = !keeps_blanks && (short_rows > 1 || !has_whole_row);
    match ended_short {
        // Where other rows are short too, it is how the file was written.
        Some(line) if records.place.is_mid_line() && short_rows == 1 => Err(Fault::cut_short(line)),
        _ => table.finish(notes),
    }
}
