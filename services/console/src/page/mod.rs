//! The pages, a file each.

pub(crate) mod campaign;
pub(crate) mod campaigns;
pub(crate) mod coverage;
pub(crate) mod history;
pub(crate) mod import;
pub(crate) mod learning;
pub(crate) mod orders;
pub(crate) mod overview;
pub(crate) mod product;
pub(crate) mod products;
pub(crate) mod queue;
pub(crate) mod spreadsheet;
pub(crate) mod try_it;
