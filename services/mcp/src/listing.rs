//! The app's name and what OpenAI's submission form asks for.

use std::fmt::Write;
use std::ops::RangeInclusive;

use giftgenius_proto::v1;
use giftgenius_tools::{Audience, definitions};
use serde::Deserialize;

const CATEGORIES: [&str; 13] = [
    "Productivity",
    "Creativity",
    "Developer Tools",
    "Business & Operations",
    "Data & Analytics",
    "Communication",
    "Education & Research",
    "Security",
    "Finance",
    "Healthcare",
    "Travel",
    "Entertainment",
    "Other",
];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestCase {
    prompt: String,
    #[serde(default)]
    tools: Vec<String>,
    expected: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    pub name: String,
    pub subtitle: String,
    pub description: String,
    pub category: String,
    pub starters: Vec<String>,
    /// SVG.
    pub icon: String,
    pub positive_tests: Vec<TestCase>,
    pub negative_tests: Vec<TestCase>,
}

impl Default for Listing {
    fn default() -> Self {
        toml::from_str(include_str!("../app/listing.toml")).expect("a test prints the listing")
    }
}

fn within(key: &str, count: usize, unit: &str, allowed: RangeInclusive<usize>) -> Result<(), String> {
    let (least, most) = allowed.clone().into_inner();
    let wanted = if least == most { format!("exactly {most}") } else { format!("{least} to {most}") };
    allowed.contains(&count).then_some(()).ok_or(format!("app.{key} has {count} {unit}; OpenAI's form takes {wanted}"))
}

impl Listing {
    /// Holds it to the form's limits.
    pub fn check(&self) -> Result<(), String> {
        let texts =
            [("name", &self.name, 30), ("subtitle", &self.subtitle, 30), ("description", &self.description, 4_000)];
        for (key, text, most) in texts.into_iter().chain(self.starters.iter().map(|text| ("starters", text, 128))) {
            within(key, text.trim().chars().count(), "characters", 1..=most)?;
        }
        within("starters", self.starters.len(), "starters", 0..=3)?;
        within("positive_tests", self.positive_tests.len(), "cases", 5..=5)?;
        within("negative_tests", self.negative_tests.len(), "cases", 3..=3)?;
        if !CATEGORIES.contains(&self.category.as_str()) {
            return Err(format!("app.category is {:?}; use one of {}", self.category, CATEGORIES.join(", ")));
        }
        self.icon.contains("<svg").then_some(()).ok_or("app.icon must name an SVG file".to_owned())
    }

    /// As Markdown, with the tools that such a shop offers.
    pub fn markdown(&self, shop: &v1::GetShopResponse) -> String {
        let Self { name, subtitle, description, category, icon, .. } = self;
        let mut text = format!("# {name}\n\n{subtitle}\n\n{description}\n\nCategory: {category}\n");
        let _ = write!(text, "\n## Conversation starters\n\n");
        self.starters.iter().for_each(|starter| text += &format!("- {starter}\n"));
        for (sort, cases) in [("Positive", &self.positive_tests), ("Negative", &self.negative_tests)] {
            let _ = write!(text, "\n## {sort} test cases\n\n");
            for (number, TestCase { prompt, tools, expected }) in (1..).zip(cases) {
                let tools = if tools.is_empty() { "none".to_owned() } else { tools.join(", ") };
                let _ = writeln!(text, "{number}. {prompt}\n   Tools: {tools}\n   Expected: {expected}");
            }
        }
        for tool in definitions(shop, Audience::Model) {
            let (name, about) = (tool.name, tool.text);
            let _ = write!(text, "\n## {name}\n\n{}\n\nAnnotations: {}\n", about.description, about.justification);
        }
        text + &format!("\n## Icon\n\n```svg\n{icon}\n```\n")
    }
}
