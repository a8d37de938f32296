//! Reads a table that is no catalog, such as the staff's corrections, from CSV or xlsx as people save it.

use std::fs::File;

use csv::StringRecord;
use giftgenius_catalog::Silent;

use crate::FeedError;
use crate::error::Fault;
use crate::format::{csv as delimited, xlsx};
use crate::source::input::{self, Content, Meter};
use crate::table::reader::best_header;
use crate::value::squash;

/// What a table is read for.
pub struct Sheet<'a, const N: usize> {
    /// For each column, its names without case, spaces or punctuation, separated by `|`, the likeliest first.
    pub columns: [&'a str; N],
    pub encoding: Option<&'a str>,
}

/// What a table holds. A refusal is a message that names the fix.
pub trait SheetReader<const N: usize> {
    /// Takes which columns there are, and the names of the others.
    fn header(&mut self, present: [bool; N], others: &[&str]) -> Result<(), String>;
    /// Takes a row that is not blank. A column that is missing has blank cells.
    fn row(&mut self, line: u64, cells: [&str; N]) -> Result<(), String>;
}

struct Reading<'a, const N: usize> {
    places: [Option<usize>; N],
    reader: &'a mut dyn SheetReader<N>,
}

impl<const N: usize> Reading<'_, N> {
    fn row(&mut self, line: u64, cells: &StringRecord) -> Result<(), Fault> {
        let own = self.places.map(|place| place.and_then(|place| cells.get(place)).unwrap_or_default().trim());
        if own.iter().all(|cell| cell.is_empty()) {
            Ok(())
        } else {
            self.reader.row(line, own).map_err(|why| Fault::at(line, why))
        }
    }
}

impl<const N: usize> Sheet<'_, N> {
    fn places(&self, header: &StringRecord) -> [Option<usize>; N] {
        let names: Vec<String> =
            header.iter().map(|name| if name.len() < 200 { squash(name) } else { String::new() }).collect();
        self.columns.map(|known| known.split('|').find_map(|known| names.iter().position(|name| name == known)))
    }

    fn likeness(&self, cells: &StringRecord) -> (usize, usize) {
        (self.places(cells).iter().flatten().count(), cells.iter().filter(|cell| !cell.trim().is_empty()).count())
    }

    fn begin<'r>(
        &self,
        line: u64,
        header: &StringRecord,
        reader: &'r mut dyn SheetReader<N>,
    ) -> Result<Reading<'r, N>, Fault> {
        let places = self.places(header);
        let others = header
            .iter()
            .enumerate()
            .filter(|(place, name)| !places.contains(&Some(*place)) && !name.trim().is_empty());
        let others: Vec<&str> = others.map(|(_, name)| name.trim()).collect();
        reader.header(places.map(|place| place.is_some()), &others).map_err(|why| Fault::at(line, why))?;
        Ok(Reading { places, reader })
    }

    fn read_text(&self, input: input::Input, reader: &mut dyn SheetReader<N>) -> Result<(), Fault> {
        let (mut records, mut cells) =
            (delimited::Records::open(input, &|cells| self.likeness(cells))?, StringRecord::new());
        let (mut reading, width) = (self.begin(records.header_line, &records.header, reader)?, records.header.len());
        while let Some(line) = records.next(&mut cells)? {
            if cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
                return Err(Fault::at(
                    line,
                    "this row has more cells than the header; put quotes around a cell that holds the separator",
                ));
            }
            reading.row(line, &cells)?;
        }
        Ok(())
    }

    /// Reads the first sheet that has any of the columns.
    fn read_workbook(&self, file: File, reader: &mut dyn SheetReader<N>) -> Result<(), Fault> {
        let (mut workbook, sheets) = xlsx::open(file)?;
        for sheet in sheets {
            let top = xlsx::top_rows(&mut workbook, &sheet)?;
            let Some((place, (1.., _))) = best_header(top.iter().map(|(_, cells)| self.likeness(cells))) else {
                continue;
            };
            let (header_line, header) = &top[place];
            let mut reading = self.begin(*header_line, header, reader)?;
            return xlsx::each_row(&mut workbook, &sheet, &mut |line, cells| {
                (line > *header_line)
                    .then(|| reading.row(line, &StringRecord::from(cells.as_slice())))
                    .transpose()
                    .map(|_| true)
            });
        }
        self.begin(1, &StringRecord::new(), reader).map(drop)
    }

    /// `name` is what messages call the file.
    pub fn read(&self, file: File, name: &str, reader: &mut dyn SheetReader<N>) -> Result<(), FeedError> {
        let meter = Meter::new(&Silent);
        let read = input::open(file, self.encoding, &meter).and_then(|content| match content {
            Content::Workbook(file) => self.read_workbook(file, reader),
            Content::Text(input) => {
                self.read_text(input, reader).map_err(|fault| fault.with_encoding(|| meter.likely_encoding()))
            }
        });
        read.map_err(|fault| fault.in_file(name))
    }
}
