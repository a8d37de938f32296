//! Reads the settings from a file, and lays the environment over them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use toml::{Table, Value};

use super::{Config, Origin};

const PREFIX: &str = "GIFTGENIUS_";
const SECTIONS: [&str; 18] = [
    "shop", "catalog", "currency", "feed", "refresh", "orders", "app", "mcp", "server", "auth", "tls", "upstream",
    "log", "semantic", "storage", "enrich", "web", "events",
];

/// serde lists the known keys; the nearest of them is more help.
fn with_suggestion(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let Some(unknown) = names.next().filter(|_| message.starts_with("unknown field")) else {
        return message.to_owned();
    };
    let known: Vec<&str> = names.collect();
    let nearest = known.iter().map(|name| (strsim::damerau_levenshtein(&unknown.to_lowercase(), name), name)).min();
    match nearest.filter(|(distance, _)| *distance <= 2) {
        Some((_, name)) => format!("unknown key \"{unknown}\"; did you mean \"{name}\"?"),
        None => format!("unknown key \"{unknown}\"; the keys here are {}", known.join(", ")),
    }
}

fn parse(text: &str, file: &Path) -> Result<Table> {
    // toml's own report quotes the line, which may hold a secret.
    let located = |error: toml::de::Error| {
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        anyhow!("{}, line {line}: {}", file.display(), with_suggestion(error.message()))
    };
    toml::from_str::<Config>(text).map_err(located)?;
    toml::from_str(text).map_err(located)
}

fn is_url(path: &Path) -> bool {
    path.to_string_lossy().contains("://")
}

/// The file's paths are relative to it, and the environment's to the working folder.
fn anchor_paths(table: &mut Table, folder: &Path) {
    const PATHS: [(&str, &str); 12] = [
        ("app", "icon"),
        ("catalog", "taxonomy"),
        ("currency", "rates"),
        ("refresh", "feeds"),
        ("semantic", "cache"),
        ("storage", "cache"),
        ("orders", "database"),
        ("events", "database"),
        ("auth", "tokens_file"),
        ("tls", "certificate"),
        ("tls", "key"),
        ("upstream", "ca"),
    ];
    if let Some(Value::Table(orders)) = table.get_mut("orders") {
        orders.entry("database").or_insert("orders.db".into());
    }
    // A model is a folder if there is one of that name, and else an id.
    if let Some(model) = table.get_mut("semantic").and_then(|section| section.get_mut("model"))
        && let Some(path) = model.as_str().map(|name| folder.join(name)).filter(|path| path.is_dir())
    {
        *model = path.to_string_lossy().into_owned().into();
    }
    for (section, key) in PATHS {
        let values = match table.get_mut(section).and_then(|section| section.get_mut(key)) {
            Some(Value::Array(values)) => values.iter_mut().collect(),
            value => Vec::from_iter(value),
        };
        for value in values {
            if let Some(path) = value.as_str().map(PathBuf::from).filter(|path| !is_url(path)) {
                *value = folder.join(path).to_string_lossy().into_owned().into();
            }
        }
    }
}

pub(super) fn set(table: &mut Table, section: &str, key: Option<&str>, value: Value) {
    let Some(key) = key else { return drop(table.insert(section.to_owned(), value)) };
    if let Value::Table(section) = table.entry(section).or_insert(Table::new().into()) {
        section.insert(key.to_owned(), value);
    }
}

/// `GIFTGENIUS_SHOP_NAME` is `name` in `[shop]`. A value is text where the setting is, and else TOML.
fn apply_variable(table: &mut Table, name: &str, text: &str) -> Result<()> {
    let lower = name[PREFIX.len()..].to_lowercase();
    let (section, key) = match lower.split_once('_') {
        Some((section, key)) if SECTIONS.contains(&section) => (section, Some(key)),
        None if lower == "shipping" => ("shipping", None),
        _ => return Ok(()),
    };
    let check = |value: Value| {
        let mut alone = Table::new();
        set(&mut alone, section, key, value.clone());
        alone.try_into::<Config>().map(|_| value)
    };
    let as_list = || Value::Array(text.split(',').map(|part| part.trim().into()).collect());
    let value = check(text.into()).or_else(|error| match text.parse::<Value>() {
        Ok(value) => check(value),
        Err(_) => check(as_list()).map_err(|_| error),
    });
    match value {
        Ok(value) => set(table, section, key, value),
        // Kubernetes makes variables such as GIFTGENIUS_MCP_PORT from the names of services.
        Err(_) if key.is_some_and(|key| key.starts_with("port") || key.starts_with("service_")) => {}
        Err(error) => return Err(anyhow!("{name}: {}", with_suggestion(error.message()))),
    }
    Ok(())
}

impl Config {
    pub(crate) fn load(file: Option<&Path>) -> Result<Self> {
        let Some(file) = file else { return Self::with_environment(Table::new()) };
        let text =
            std::fs::read_to_string(file).with_context(|| format!("cannot read the settings in {}", file.display()))?;
        Self::of_text(text.trim_start_matches('\u{feff}'), file)
    }

    fn of_text(text: &str, file: &Path) -> Result<Self> {
        let mut table = parse(text, file)?;
        anchor_paths(&mut table, file.parent().unwrap_or(Path::new("")));
        let mut config = Self::with_environment(table)?;
        config.origin.has_file = true;
        Ok(config)
    }

    fn with_environment(mut table: Table) -> Result<Self> {
        let variables =
            std::env::vars_os().filter_map(|(name, text)| Some((name.into_string().ok()?, text.into_string().ok()?)));
        for (name, text) in variables.filter(|(name, text)| name.starts_with(PREFIX) && !text.is_empty()) {
            apply_variable(&mut table, &name, &text)?;
        }
        Self::of_table(table)
    }

    pub(super) fn of_table(table: Table) -> Result<Self> {
        let config = Self { origin: Origin { has_file: false, table: table.clone() }, ..table.try_into()? };
        config.settings().map(|_| config)
    }
}
