//! The staff's corrections and campaigns.

pub(crate) mod edit;
pub(crate) mod history;
pub(crate) mod state;
