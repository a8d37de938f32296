//! The JSON API and the finder, for a shop's own site. Both stand in front of the tools.

mod api;
mod finder;
mod openapi;
mod origins;

use axum::Router;
use giftgenius_tools::Tools;

pub use crate::finder::Look;

#[derive(Clone, Debug, Default)]
pub struct WebSettings {
    /// The origins, beside the shop's own, whose pages may call the API. `*` is any.
    pub allowed_origins: Vec<String>,
    pub look: Look,
}

pub fn router(tools: &Tools, settings: WebSettings) -> Router {
    let cors = origins::cors(tools.clone(), settings.allowed_origins);
    api::router(tools.clone()).merge(finder::router(tools.clone(), settings.look)).layer(cors)
}
