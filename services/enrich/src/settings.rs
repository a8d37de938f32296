//! What a shop decides about its language model.

use crate::server::Server;

const DEFAULT_CAP: usize = 10_000;

pub struct EnrichSettings {
    /// Without one, nothing is sent.
    pub server: Option<Server>,
    pub model: String,
    pub max_products: Option<usize>,
    /// Products in one request.
    pub batch_size: usize,
    pub concurrency: usize,
}

impl Default for EnrichSettings {
    fn default() -> Self {
        let (model, batch_size) = ("gpt-5-mini".to_owned(), Self::MAX_BATCH_SIZE);
        Self { server: None, model, max_products: None, batch_size, concurrency: 4 }
    }
}

impl EnrichSettings {
    /// A batch file's `custom_id` must name them all in 64 characters.
    pub const MAX_BATCH_SIZE: usize = 25;

    /// The most texts that one run sends to the server.
    pub fn cap(&self) -> usize {
        self.max_products.unwrap_or(DEFAULT_CAP)
    }
}
