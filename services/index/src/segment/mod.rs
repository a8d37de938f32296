//! An index segment: immutable postings and columns for a share of the products.
//!
//! A *document* is one price of one product, and documents are numbered in order of price. Those with the same tags
//! share a *profile*, and the profiles of one idea with the same facts stand together in a *cell*.

mod admitted;
mod card;
pub(crate) mod columns;
pub(crate) mod draft;
mod folder;
pub(crate) mod lane;
pub(crate) mod opened;
pub(crate) mod records;
pub(crate) mod standing;
pub(crate) mod terms;
mod write;
