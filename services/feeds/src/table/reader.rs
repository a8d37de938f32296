//! Finds the header of a table, picks how to read it, and checks each row's shape.

use csv::StringRecord;

use super::columns::{Columns, check_maps};
use super::header::{Header, Layout, Platform};
use super::mapped::with_maps;
use super::misreading::Misreading;
use super::names::meaning;
use crate::error::Fault;
use crate::options::FeedOptions;
use crate::platform::{PLATFORMS, google};
use crate::row::{Notes, Row, Sink};

/// Titles, notes and blank rows may fill this many rows above the header.
pub(crate) const HEADER_SEARCH_ROWS: usize = 50;
pub(crate) const MAX_COLUMNS: usize = 2_000;

fn recognise(header: &Header) -> Option<(&'static Platform, Result<Layout, Fault>)> {
    PLATFORMS.iter().find_map(|platform| Some((platform, (platform.recognise)(header)?)))
}

/// How much a row looks like a header: the columns that it names, then how wide it is.
pub(crate) fn header_likeness(cells: &StringRecord, options: &FeedOptions) -> (usize, usize) {
    let known = |cell: &&str| {
        cell.len() < 200 && (meaning(cell).is_some() || options.columns.iter().any(|map| map.names(cell)))
    };
    let names = match cells.len() <= MAX_COLUMNS && recognise(&Header::new(cells, options)).is_some() {
        true => MAX_COLUMNS,
        false => cells.iter().take(MAX_COLUMNS).filter(known).count(),
    };
    // One known word may be chance, or a title such as "Product".
    (if names > 1 { names } else { 0 }, cells.iter().filter(|cell| !cell.trim().is_empty()).count())
}

/// The place of the first row that looks most like a header.
pub(crate) fn best_header(likenesses: impl Iterator<Item = (usize, usize)>) -> Option<(usize, (usize, usize))> {
    likenesses.enumerate().min_by_key(|(_, likeness)| std::cmp::Reverse(*likeness))
}

enum Method {
    Export(&'static Platform, Layout),
    /// By the names of its columns, as a format.
    Plain(&'static str, Columns, Option<Box<Misreading>>),
}

/// A table whose header has been read.
pub(crate) struct Table {
    header: StringRecord,
    names: Vec<String>,
    method: Method,
}

impl Table {
    pub(crate) fn new(cells: StringRecord, options: &FeedOptions) -> Result<Self, Fault> {
        if cells.len() > MAX_COLUMNS {
            return Err(Fault::new(format!(
                "the table is over the limit of {MAX_COLUMNS} columns; remove unused ones"
            )));
        }
        let (header, maps) = (Header::new(&cells, options), &options.columns);
        let names: Vec<String> = cells.iter().map(|name| name.trim().to_owned()).collect();
        let method = match recognise(&header) {
            Some((platform, layout)) if maps.is_empty() || platform.only_amends => Method::Export(platform, layout?),
            Some((platform, layout)) => {
                check_maps(&names, maps)?;
                Method::Export(platform, with_maps(layout?, &names, maps))
            }
            None => {
                let (columns, format) = (Columns::of_header(&names, maps)?, google::table_format(&header));
                // Google's and Meta's feeds have many columns that say nothing of a gift.
                let is_known = format.is_some() && header.has("availability");
                let misreading = (!is_known).then(|| Box::new(Misreading::new(&names, &columns)));
                Method::Plain(format.unwrap_or("table"), columns, misreading)
            }
        };
        Ok(Self { header: cells, names, method })
    }

    pub(crate) fn width(&self) -> usize {
        self.header.len()
    }

    pub(crate) fn read_row(&mut self, line: u64, cells: &StringRecord, sink: &mut Sink) -> Result<(), Fault> {
        if cells.iter().all(|cell| cell.trim().is_empty()) || *cells == self.header {
            return Ok(());
        }
        let (found, wanted) = (cells.len(), self.width());
        let rows = match &mut self.method {
            Method::Export(_, layout) => layout(line, cells),
            Method::Plain(_, columns, misreading) => {
                let row = columns.row(line, |column| cells.get(column).unwrap_or_default());
                misreading.iter_mut().filter(|_| found <= wanted).for_each(|watch| watch.observe(&row, cells));
                vec![row]
            }
        };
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

    /// Refuses a table that has turned out to be misread.
    pub(crate) fn finish(&self, notes: &mut Notes) -> Result<(), Fault> {
        match &self.method {
            Method::Export(platform, _) => (notes.format, notes.stock_advice) = (platform.name, platform.stock_advice),
            Method::Plain(format, columns, misreading) => {
                notes.format = format;
                if let Some(misreading) = misreading {
                    misreading.check(&self.names)?;
                    notes.warnings.extend(columns.unread_warning(&self.names));
                }
            }
        }
        Ok(())
    }
}
