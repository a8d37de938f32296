//! Excel workbooks: the first sheet that holds a table of products.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use csv::StringRecord;

use crate::error::Fault;
use crate::options::FeedOptions;
use crate::row::{Notes, Sink};
use crate::source::input::MAX_RECORD_BYTES;
use crate::table::reader::{self as table, HEADER_SEARCH_ROWS, MAX_COLUMNS, Table};
use crate::value::price::unambiguous;

/// A workbook's strings are held in memory, so it has a lower limit than a text feed.
const MAX_UNPACKED_BYTES: u64 = 1 << 30;
const MAX_STRINGS_BYTES: u64 = 256 << 20;

type Workbook = Xlsx<BufReader<File>>;

fn damaged(error: impl std::fmt::Display) -> Fault {
    Fault::new(format!("this is not a whole .xlsx workbook ({error}); if it is a zip archive, unpack it"))
}

/// Unpacks every part, since the sizes that an archive states may be false.
fn check_size(file: &File) -> Result<(), Fault> {
    let (mut archive, mut left) = (zip::ZipArchive::new(BufReader::new(file)).map_err(damaged)?, MAX_UNPACKED_BYTES);
    for number in 0..archive.len() {
        let part = archive.by_index(number).map_err(damaged)?;
        // Only a sheet is read a row at a time.
        let most = if part.name().contains("worksheets/") { left } else { left.min(MAX_STRINGS_BYTES) };
        let stated = part.size();
        if stated > most {
            return Err(Fault::new(
                "the workbook unpacks to over the limit of 1 GB, or of 256 MB of text; save it as CSV",
            ));
        } else if io::copy(&mut part.take(stated + 1), &mut io::sink()).map_err(damaged)? > stated {
            return Err(damaged("a part is larger than it says"));
        }
        left -= stated;
    }
    Ok(())
}

/// With the names of its visible sheets.
pub(crate) fn open(mut file: File) -> Result<(Workbook, Vec<String>), Fault> {
    check_size(&file)?;
    file.rewind()?;
    let workbook: Workbook = Xlsx::new(BufReader::new(file)).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let sheets = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet).map(|sheet| sheet.name.clone()).collect();
    Ok((workbook, sheets))
}

/// Those among which a header is sought, with their numbers.
pub(crate) fn top_rows(workbook: &mut Workbook, sheet: &str) -> Result<Vec<(u64, StringRecord)>, Fault> {
    let mut top = Vec::new();
    each_row(workbook, sheet, &mut |line, cells| {
        top.push((line, StringRecord::from(cells.as_slice())));
        Ok(top.len() < HEADER_SEARCH_ROWS)
    })?;
    Ok(top)
}

pub(crate) fn read(file: File, options: &FeedOptions, notes: &mut Notes, sink: &mut Sink) -> Result<(), Fault> {
    let (mut workbook, sheets) = open(file)?;
    let mut first_refusal = None;
    let mut has_read = false;
    for sheet in sheets {
        let mut top = top_rows(&mut workbook, &sheet)?;
        let likenesses = top.iter().map(|(_, cells)| table::header_likeness(cells, options));
        let Some((place, _)) = table::best_header(likenesses) else { continue };
        let (header_line, header) = top.swap_remove(place);
        match Table::new(header, options) {
            Ok(_) if has_read => {
                notes.warnings.push(format!("the sheet {sheet:?} was not read; save it as a feed of its own"));
            }
            Ok(mut table) => {
                each_row(&mut workbook, &sheet, &mut |line, cells| {
                    // Cells cannot shift in a sheet, so those beyond the header are only notes.
                    cells.resize(table.width(), String::new());
                    if line > header_line {
                        table.read_row(line, &StringRecord::from(cells.as_slice()), sink)?;
                    }
                    Ok(true)
                })?;
                table.finish(notes)?;
                has_read = true;
            }
            Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
        }
    }
    has_read
        .then_some(())
        .ok_or_else(|| first_refusal.unwrap_or_else(|| Fault::new("the workbook is empty; export the products again")))
}

/// Takes a row's number and cells, and says whether to go on.
type RowVisitor<'a> = dyn FnMut(u64, &mut Vec<String>) -> Result<bool, Fault> + 'a;

pub(crate) fn each_row(workbook: &mut Workbook, sheet: &str, visit: &mut RowVisitor) -> Result<(), Fault> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut line, mut cells, mut bytes) = (0, Vec::new(), 0);
    loop {
        let cell = reader.next_cell().map_err(damaged)?;
        let cell_line = cell.as_ref().map(|cell| u64::from(cell.get_position().0) + 1);
        if cell_line != Some(line) {
            if !cells.is_empty() && !visit(line, &mut cells)? {
                return Ok(());
            }
            cells.clear();
            bytes = 0;
        }
        let (Some(cell), Some(cell_line)) = (cell, cell_line) else { return Ok(()) };
        line = cell_line;
        let (column, text) = (cell.get_position().1 as usize, text_of(cell.get_value()));
        bytes += text.len();
        if bytes > MAX_RECORD_BYTES {
            return Err(Fault::at(line, "the row is over the limit of 8 MB; shorten it"));
        }
        if column < MAX_COLUMNS && !text.is_empty() {
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        }
    }
}

fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => unambiguous(*number),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Error(error) => error.to_string(),
        // Excel's calendar ends with the year 9999.
        DataRef::DateTime(date) if !(0.0..2_958_466.0).contains(&date.as_f64()) => date.as_f64().to_string(),
        DataRef::DateTime(date) => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour}:{minute:02}:{second:02}")
            }
        },
    }
}
