//! The corrections as a table that staff edit in a spreadsheet.

pub(crate) mod cells;
mod export;
mod import;

pub use self::export::export;
pub use self::import::{Changes, import};

/// Signs with which a spreadsheet would take a cell for a formula, and the one that keeps it text.
const ACTIVE: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];
