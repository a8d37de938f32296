//! Reads single values as people and shop platforms write them.

pub(crate) mod age;
pub(crate) mod date;
pub(crate) mod html;
pub(crate) mod json;
mod names;
pub(crate) mod price;
pub(crate) mod shortcodes;
pub(crate) mod words;

pub(crate) use self::names::{holds, is_any, squash};
