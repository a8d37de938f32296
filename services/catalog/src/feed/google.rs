//! Google Merchant Center feeds: RSS, Atom and tab-separated.

use csv::StringRecord;

use super::Sink;
use super::columns::Columns;
use super::row::{Field, Row};
use super::table::{Header, Layout};
use super::xml::{Document, Element};
use crate::error::Fault;

pub(crate) fn recognises(header: &Header) -> bool {
    ["id", "title", "link", "price"].iter().all(|name| header.has(name))
}

struct GoogleTable(Columns);

pub(crate) fn layout(columns: Columns) -> Box<dyn Layout> {
    Box::new(GoogleTable(columns))
}

impl Layout for GoogleTable {
    fn format(&self) -> &'static str {
        "Google Merchant table"
    }

    fn rows(&mut self, line: u64, cells: &StringRecord) -> Vec<Row> {
        self.0.rows(line, cells)
    }
}

/// Splits `start/end`. Anything else is kept whole, to be reported as no date.
pub(crate) fn set_sale_period(row: &mut Row, period: &str) {
    let (starts, ends) = period.split_once('/').unwrap_or((period, period));
    row.set(Field::SaleStarts, starts);
    row.set(Field::SaleEnds, ends);
}

/// An element's name as a table would have it.
fn column_name(element: &Element) -> &str {
    match element.name.as_str() {
        "summary" | "content" if !element.prefixed => "description",
        // Atom's other links lead to the feed itself, or to an attachment.
        "link" if element.attribute("rel").is_some_and(|relation| relation != "alternate") => "",
        name => name,
    }
}

pub(crate) fn read_xml(mut document: Document, sink: &mut Sink) -> Result<&'static str, Fault> {
    // Items mostly have the same elements as the one before, so their meaning is worked out once.
    let mut known: (Vec<String>, Columns) = (Vec::new(), Columns::find(std::iter::empty(), &[]));
    while let Some(mut item) = document.next(&["item", "entry"])? {
        // Atom has an `id` and a `link` of its own, which give way to Google's.
        item.children.sort_by_key(|child| !child.prefixed);
        let names = || item.children.iter().map(column_name);
        if !names().eq(&known.0) {
            known = (names().map(str::to_owned).collect(), Columns::find(names(), &[]));
        }
        sink(known.1.row(item.line, |place| {
            let child = &item.children[place];
            child.attribute("href").unwrap_or(&child.text)
        }))?;
    }
    Ok("Google Merchant XML")
}
