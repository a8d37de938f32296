//! The adapter's state.

use std::sync::{Arc, LazyLock};

use giftgenius_tools::Tools;
use serde::Deserialize;

use crate::Listing;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ModelTexts {
    pub(crate) instructions: String,
    pub(crate) widget_description: String,
}

pub(crate) static FOR_MODEL: LazyLock<ModelTexts> =
    LazyLock::new(|| toml::from_str(include_str!("../app/model.toml")).expect("a test reads the instructions"));

#[derive(Clone, Debug)]
pub struct AdapterSettings {
    pub listing: Listing,
    /// The names, beside loopback's, under which the HTTP endpoint is reached.
    pub allowed_hosts: Vec<String>,
    /// The origins, beside the endpoint's own and ChatGPT's, whose pages may call it.
    pub allowed_origins: Vec<String>,
    /// The origin that ChatGPT gives the widget.
    pub widget_domain: Option<String>,
    /// Shows OpenAI that the domain is the app's.
    pub challenge_token: Option<String>,
}

/// An MCP server in front of the tools. Clones share their state.
#[derive(Clone)]
pub struct Adapter {
    pub(crate) tools: Tools,
    pub(crate) settings: Arc<AdapterSettings>,
}

impl Adapter {
    pub fn new(tools: Tools, settings: AdapterSettings) -> Self {
        Self { tools, settings: Arc::new(settings) }
    }
}
