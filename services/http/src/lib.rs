//! The one HTTP client, for all that is fetched or posted.

mod client;
mod failure;

pub use client::{Client, Credential, Response};
pub use failure::{HttpError, with_retries};
