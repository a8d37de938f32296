//! The app's name and texts, from `app/app.toml`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct App {
    pub(crate) name: String,
    subtitle: String,
    pub(crate) description: String,
    categories: Vec<String>,
    pub(crate) icon: String,
    pub(crate) instructions: String,
    pub(crate) widget_description: String,
    starters: BTreeMap<String, Vec<String>>,
    pub(crate) tools: BTreeMap<String, ToolText>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ToolText {
    pub(crate) title: String,
    pub(crate) description: String,
    pub(crate) invoking: String,
    pub(crate) invoked: String,
    justification: String,
}

pub(crate) static APP: LazyLock<App> =
    LazyLock::new(|| toml::from_str(include_str!("../app/app.toml")).expect("a test lists the tools"));

/// What OpenAI's submission form asks for, as Markdown.
pub fn listing() -> String {
    let App { name, subtitle, description, categories, icon, .. } = &*APP;
    let mut text = format!("# {name}\n\n{subtitle}\n\n{description}\n\nCategories: {}\n", categories.join(", "));
    for (language, starters) in &APP.starters {
        let _ = write!(text, "\n## Conversation starters ({language})\n\n- {}\n", starters.join("\n- "));
    }
    for (name, tool) in &APP.tools {
        let _ = write!(text, "\n## {name}\n\n{}\n\nAnnotations: {}\n", tool.description, tool.justification);
    }
    text + &format!("\n## Icon\n\n```svg\n{icon}\n```\n")
}
