//! The samples as spreadsheets, Windows and people would write them.

use csv::QuoteStyle;

use crate::samples::{self, assert_same_catalog};
use crate::support::gzip;

const TABLES: [&str; 2] = [".csv", ".tsv"];
const TEXTS: [&str; 5] = [".csv", ".tsv", ".xml", ".json", ".jsonl"];

/// Writes a number from its thousands, units and cents.
type Spelling = fn(&str, &str, &str) -> String;

/// A sample's header and rows, without the notes above them.
fn rows(name: &str) -> Vec<Vec<String>> {
    let (separator, notes) = match name {
        "google.tsv" => (b'\t', 0),
        "table-uk.csv" => (b';', 2),
        "meta.csv" => (b',', 1),
        _ => (b',', 0),
    };
    let bytes = samples::bytes(name);
    let reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).from_reader(bytes.as_slice());
    reader.into_records().skip(notes).map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

fn write(rows: &[Vec<String>], separator: u8, quotes: QuoteStyle) -> Vec<u8> {
    let mut writer =
        csv::WriterBuilder::new().delimiter(separator).quote_style(quotes).flexible(true).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).unwrap();
    }
    writer.into_inner().unwrap()
}

fn check_tables(way: &str, change: impl Fn(&mut Vec<Vec<String>>)) {
    for name in samples::names(&TABLES) {
        let mut rows = rows(name);
        change(&mut rows);
        assert_same_catalog(name, way, write(&rows, b',', QuoteStyle::Necessary));
    }
}

fn check_texts(way: &str, change: impl Fn(&str) -> Vec<u8>) {
    for name in samples::names(&TEXTS) {
        assert_same_catalog(name, way, change(&samples::text(name)));
    }
}

/// Writes each number with cents in the price columns again.
fn respell_prices(rows: &mut [Vec<String>], spell: Spelling) {
    let is_price = |name: &String| ["price", "qiymət"].iter().any(|word| name.to_lowercase().contains(*word));
    let prices: Vec<bool> = rows[0].iter().map(is_price).collect();
    for row in &mut rows[1..] {
        for (cell, _) in row.iter_mut().zip(&prices).filter(|(_, is_price)| **is_price) {
            let number = cell.split(' ').next().unwrap().to_owned();
            if let Some((whole, cents)) = number.split_once('.') {
                let (thousands, units) = whole.split_at(whole.len().saturating_sub(3));
                let spelled = spell(thousands, units, cents);
                *cell = cell.replace(&number, spelled.trim_start_matches(|sign: char| !sign.is_ascii_digit()));
            }
        }
    }
}

#[test]
fn separators_and_quoting() {
    for name in samples::names(&TABLES) {
        for separator in *b",;\t|" {
            for quotes in [QuoteStyle::Necessary, QuoteStyle::Always] {
                let way = format!("{:?} with quotes {quotes:?}", char::from(separator));
                assert_same_catalog(name, &way, write(&rows(name), separator, quotes));
            }
        }
    }
}

#[test]
fn line_ends() {
    check_texts("CRLF", |text| text.replace('\n', "\r\n").into_bytes());
    check_texts("CR", |text| text.replace('\n', "\r").into_bytes());
    check_texts("no last line end", |text| text.trim_end_matches('\n').as_bytes().to_vec());
    check_texts("blank lines around", |text| format!("\n\n{text}\n\n").into_bytes());
}

#[test]
fn byte_order_marks() {
    let marked = |text: &str| format!("\u{feff}{text}");
    check_texts("UTF-8", |text| marked(text).into_bytes());
    check_texts("UTF-16LE", |text| marked(text).encode_utf16().flat_map(u16::to_le_bytes).collect());
    check_texts("UTF-16BE", |text| marked(text).encode_utf16().flat_map(u16::to_be_bytes).collect());
}

#[test]
fn gzipped() {
    for (name, ..) in samples::SAMPLES {
        assert_same_catalog(name, "gzipped", gzip(samples::bytes(name)));
    }
}

#[test]
fn letter_case_and_spacing() {
    check_tables("capital headers", |rows| rows[0].iter_mut().for_each(|name| *name = name.to_uppercase()));
    check_tables("small headers", |rows| rows[0].iter_mut().for_each(|name| *name = name.to_lowercase()));
    check_tables("spaced headers", |rows| rows[0].iter_mut().for_each(|name| *name = name.replace('_', " ")));
    check_tables("padded cells", |rows| rows.iter_mut().flatten().for_each(|cell| *cell = format!(" {cell} ")));
    check_tables("capital keywords", |rows| {
        let keywords = "true|false|deny|continue|draft|archived|hidden|variable|variation|in stock|out of stock|\
            preorder|female|kids|experience";
        for cell in rows.iter_mut().flatten().filter(|cell| keywords.split('|').any(|word| word == cell.as_str())) {
            *cell = cell.to_uppercase();
        }
    });
}

#[test]
fn title_blank_and_repeated_rows() {
    check_tables("a title", |rows| {
        rows.insert(0, vec![String::new(); 3]);
        rows.insert(0, vec!["Products, December".to_owned()]);
    });
    check_tables("blank rows", |rows| {
        let blank = vec![String::new(); rows[0].len()];
        *rows = rows.iter().flat_map(|row| [row.clone(), blank.clone()]).collect();
    });
    check_tables("the header again", |rows| {
        let header = rows[0].clone();
        rows.insert(2, header);
    });
}

#[test]
fn column_order_and_spare_columns() {
    check_tables("reversed", |rows| rows.iter_mut().for_each(|row| row.reverse()));
    check_tables("a blank column first", |rows| rows.iter_mut().for_each(|row| row.insert(0, String::new())));
    check_tables("a blank column last", |rows| rows.iter_mut().for_each(|row| row.push(String::new())));
}

#[test]
fn number_spellings() {
    let spellings: [Spelling; 5] = [
        |thousands, units, cents| format!("{thousands},{units}.{cents}"),
        |thousands, units, cents| format!("{thousands}.{units},{cents}"),
        |thousands, units, cents| format!("{thousands}\u{a0}{units},{cents}"),
        |thousands, units, cents| format!("{thousands}'{units}.{cents}"),
        |thousands, units, cents| format!("{thousands}{units}.{cents}0000"),
    ];
    for spell in spellings {
        check_tables(&spell("1", "299", "50"), |rows| respell_prices(rows, spell));
    }
    for name in samples::names(&[".xml", "shopify.json"]) {
        assert_same_catalog(name, "decimal commas", samples::text(name).replace(".00", ",00").replace(".50", ",50"));
    }
}

#[test]
fn documents_on_one_line() {
    for name in samples::names(&[".xml", ".json"]) {
        assert_same_catalog(name, "on one line", samples::text(name).replace('\n', ""));
    }
}

#[test]
fn json_lines_as_a_document() {
    for name in samples::names(&[".jsonl"]) {
        let products = samples::text(name).trim_end().replace('\n', ",\n");
        assert_same_catalog(name, "an array", format!("[\n{products}\n]"));
        assert_same_catalog(name, "an array that opens on its first product's line", format!("[{products}\n]"));
        assert_same_catalog(name, "under a key", format!("{{\"count\": 1, \"products\": [{products}]}}"));
    }
}
