//! Splits text and workbooks into records.

pub(crate) mod csv;
pub(crate) mod json;
mod tabs;
pub(crate) mod xlsx;
pub(crate) mod xml;
