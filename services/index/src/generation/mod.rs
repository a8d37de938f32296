//! One immutable catalog: its manifest, its stored gifts, and the files derived from them.

pub(crate) mod build;
mod catalog;
mod contents;
mod derived;
pub(crate) mod ids;
pub(crate) mod manifest;
mod model;
pub(crate) mod opened;
mod publish;
pub(crate) mod readings;
