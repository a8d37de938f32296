//! Gives meaning to a table's columns, from CSV or from a workbook.

pub(crate) mod columns;
pub(crate) mod header;
mod mapped;
mod misreading;
pub(crate) mod names;
pub(crate) mod reader;
