//! What the tools are said to be for, from `texts.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ToolText {
    pub title: String,
    pub description: String,
    pub invoking: String,
    pub invoked: String,
    pub justification: String,
}

pub(crate) static TEXTS: LazyLock<BTreeMap<String, ToolText>> =
    LazyLock::new(|| toml::from_str(include_str!("../texts.toml")).expect("a test lists the tools"));
