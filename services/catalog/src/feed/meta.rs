//! Meta's catalog CSV: Google's columns and a few of its own.

use csv::StringRecord;

use super::columns::Columns;
use super::row::{Field, Row};
use super::table::{Column, Header, Layout};

const QUANTITY: &str = "quantitytosellonfacebook";
const CATEGORY: &str = "fbproductcategory";

pub(crate) fn recognises(header: &Header) -> bool {
    header.has(QUANTITY) || header.has(CATEGORY)
}

struct Meta {
    shared: Columns,
    quantity: Column,
    category: Column,
}

pub(crate) fn layout(header: &Header, shared: Columns) -> Box<dyn Layout> {
    Box::new(Meta { shared, quantity: header.column(QUANTITY), category: header.column(CATEGORY) })
}

impl Layout for Meta {
    fn format(&self) -> &'static str {
        "Meta catalog"
    }

    fn rows(&mut self, line: u64, cells: &StringRecord) -> Vec<Row> {
        let mut rows = self.shared.rows(line, cells);
        for row in &mut rows {
            row.set(Field::Stock, self.quantity.of(cells));
            row.set(Field::Category, self.category.of(cells));
        }
        rows
    }
}
