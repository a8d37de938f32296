//! Finds the header of a table, picks its layout, and checks each row's shape.

use std::io::Read;

use csv::StringRecord;

use super::columns::{self, Columns};
use super::input::Input;
use super::row::Row;
use super::{FeedOptions, Sink, google, meta, shopify_csv, woocommerce};
use crate::error::Fault;
use crate::value::squash;

/// Titles, notes and blank rows may fill this many rows above the header.
pub(crate) const HEADER_SEARCH_ROWS: usize = 50;
pub(crate) const MAX_COLUMNS: usize = 2_000;
/// Put after the text. If it does not come back as a row of its own, a quote was left open.
const END_MARK: &str = "\u{1}end\u{1}";

/// How one family of tables turns cells into rows.
pub(crate) trait Layout {
    fn format(&self) -> &'static str;
    fn rows(&mut self, line: u64, cells: &StringRecord) -> Vec<Row>;
}

/// A header's names, for layouts that know theirs.
#[derive(Clone)]
pub(crate) struct Header(Vec<String>);

impl Header {
    /// The first of some squashed names, separated by `|`, that the header has.
    pub(crate) fn column(&self, names: &str) -> Column {
        Column(names.split('|').find_map(|name| self.0.iter().position(|own| own == name)))
    }

    pub(crate) fn has(&self, names: &str) -> bool {
        self.column(names).0.is_some()
    }

    /// Gives columns the first of their names, unless a name that the header has stands somewhere else.
    pub(crate) fn name_places(&mut self, places: &[(usize, &str)]) {
        let fits = places
            .iter()
            .all(|&(place, names)| place < self.0.len() && self.column(names).0.is_none_or(|own| own == place));
        if fits {
            for &(place, names) in places {
                self.0[place] = names.split('|').next().unwrap_or_default().to_owned();
            }
        }
    }
}

/// A column that may be missing, in which case its cells are blank.
#[derive(Clone, Copy)]
pub(crate) struct Column(Option<usize>);

impl Column {
    pub(crate) fn of(self, cells: &StringRecord) -> &str {
        self.0.and_then(|column| cells.get(column)).unwrap_or_default().trim()
    }

    pub(crate) fn exists(self) -> bool {
        self.0.is_some()
    }
}

/// How much a row looks like a header: the columns that it names, then how wide it is.
pub(crate) fn header_likeness(cells: &StringRecord, options: &FeedOptions) -> (usize, usize) {
    let known = |cell: &&str| {
        cell.len() < 200
            && (columns::meaning(cell).is_some()
                || woocommerce::knows(cell)
                || options.columns.iter().any(|map| map.names(cell)))
    };
    let names = cells.iter().take(MAX_COLUMNS).filter(known).count();
    // One known word may be chance, or a title such as "Product".
    (if names > 1 { names } else { 0 }, cells.iter().filter(|cell| !cell.trim().is_empty()).count())
}

/// The place of the first row that looks most like a header.
pub(crate) fn best_header(likenesses: impl Iterator<Item = (usize, usize)>) -> Option<(usize, (usize, usize))> {
    likenesses.enumerate().min_by_key(|(_, likeness)| std::cmp::Reverse(*likeness))
}

/// A table whose header has been read.
pub(crate) struct Table {
    header: StringRecord,
    layout: Box<dyn Layout>,
    /// Names the columns of a plain table that were not understood.
    pub(crate) warning: Option<String>,
}

impl Table {
    pub(crate) fn new(header: StringRecord, options: &FeedOptions) -> Result<Self, Fault> {
        if header.len() > MAX_COLUMNS {
            return Err(Fault::new(format!(
                "the table is over the limit of {MAX_COLUMNS} columns; remove unused ones"
            )));
        }
        let names: Vec<String> = header.iter().map(|name| name.trim().to_owned()).collect();
        let squashed = Header(names.iter().map(|name| squash(name.trim_start_matches("g:"))).collect());
        // `--map` says that the columns do not mean what their names do.
        let platform = || shopify_csv::layout(&squashed).or_else(|| woocommerce::layout(&names, &squashed));
        let mut warning = None;
        let layout = match options.columns.is_empty().then(platform).flatten() {
            Some(layout) => layout,
            None => {
                let columns = Columns::of_header(&names, &options.columns)?;
                // Google's and Meta's feeds have many columns that say nothing of a gift.
                if !(google::recognises(&squashed) && squashed.has("availability")) {
                    warning = columns.unread(&names);
                }
                if meta::recognises(&squashed) {
                    meta::layout(&squashed, columns)
                } else if google::recognises(&squashed) {
                    google::layout(columns)
                } else {
                    Box::new(columns)
                }
            }
        };
        Ok(Self { header, layout, warning })
    }

    pub(crate) fn format(&self) -> &'static str {
        self.layout.format()
    }

    pub(crate) fn width(&self) -> usize {
        self.header.len()
    }

    pub(crate) fn read_row(&mut self, line: u64, cells: &StringRecord, sink: &mut Sink) -> Result<(), Fault> {
        if cells.iter().all(|cell| cell.trim().is_empty()) || *cells == self.header {
            return Ok(());
        }
        let (found, wanted) = (cells.len(), self.width());
        let rows = self.layout.rows(line, cells);
        // Even blank extra cells mean a shift: an unquoted separator pushes the last, blank cell over the edge.
        if found > wanted {
            let why = format!("the row has {found} cells but the header has {wanted}, so its values are shifted");
            return sink(Row::malformed(line, rows.first().map_or("", Row::id), why));
        }
        rows.into_iter().enumerate().try_for_each(|(place, mut row)| {
            row.short = found < wanted && place == 0;
            sink(row)
        })
    }
}

fn csv_reader<R: Read>(separator: u8, text: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

/// The separator under which some row names the most known columns, and that row's place.
fn find_header(head: &[u8], options: &FeedOptions) -> (u8, usize) {
    let candidates = [b'|', b'\t', b';', b','].into_iter().filter_map(|separator| {
        let records = csv_reader(separator, head).into_byte_records().take(HEADER_SEARCH_ROWS).flatten();
        let (place, likeness) =
            best_header(records.map(|record| header_likeness(&StringRecord::from_byte_record_lossy(record), options)))?;
        Some((likeness, separator, place))
    });
    candidates.max_by_key(|(likeness, ..)| *likeness).map_or((b',', 0), |(_, separator, place)| (separator, place))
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

pub(crate) fn read_csv(
    input: Input,
    options: &FeedOptions,
    warnings: &mut Vec<String>,
    sink: &mut Sink,
) -> Result<&'static str, Fault> {
    if input.head().iter().take(1024).filter(|byte| **byte == 0).count() > 1 {
        return Err(Fault::new("this is not text, or it is UTF-16 with no byte order mark; try --encoding utf-16le"));
    }
    let (separator, header_place) = find_header(input.head(), options);
    let place = input.place();
    let mut reader = csv_reader(separator, input.chain(std::io::Cursor::new(format!("\n{END_MARK}\n"))));
    let mut next = |cells: &mut StringRecord| {
        place.begin_record();
        let start = reader.position().line();
        match reader.read_record(cells).map_err(csv::Error::into_kind) {
            Ok(_) if cells.len() == 1 && &cells[0] == END_MARK => Ok(None),
            Ok(_) if cells.iter().next_back().is_none_or(|cell| cell.trim_end().ends_with(END_MARK)) => Err(Fault::at(
                start,
                "a quote here is never closed; close it or, if the file was cut short, export it again",
            )),
            Ok(_) => {
                let inner_breaks = memchr::memchr_iter(b'\n', cells.as_slice().as_bytes()).count() as u64;
                Ok(Some(reader.position().line().saturating_sub(1 + inner_breaks)))
            }
            Err(csv::ErrorKind::Io(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => Err(error.into()),
            Err(csv::ErrorKind::Io(error)) => Err(Fault::at(start, error)),
            Err(_) => Err(Fault::not_text(start)),
        }
    };
    let mut cells = StringRecord::new();
    for _ in 0..=header_place {
        next(&mut cells)?;
    }
    let mut table = Table::new(cells.clone(), options)?;
    warnings.extend(table.warning.take());
    // The last row's line if that row was short, and how many rows were.
    let (mut ended_short, mut short_rows) = (None, 0);
    while let Some(line) = next(&mut cells)? {
        let short = cells.len() < table.width() && !cells.as_slice().trim().is_empty();
        ended_short = short.then_some(line);
        short_rows += u64::from(short);
        if cells.len() == table.width() && swallows_rows(&cells, char::from(separator)) {
            let why = "a stray quote joins this row to later ones; quote the whole cell and double the quotes in it";
            sink(Row::malformed(line, "", why.to_owned()))?;
        } else {
            table.read_row(line, &cells, sink)?;
        }
    }
    match ended_short {
        // Where other rows are short too, it is how the file was written.
        Some(line) if place.is_mid_line() && short_rows == 1 => Err(Fault::cut_short(line)),
        _ => Ok(table.format()),
    }
}
