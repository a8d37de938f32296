//! `generations` and `rollback`.

use anyhow::Result;
use giftgenius_storage::Need;
use serde_json::{Value, json};

use super::location::Location;
use crate::config::Config;
use crate::terminal::{print, print_json, table};

#[derive(clap::Args)]
pub(crate) struct ListArgs {
    #[command(flatten)]
    location: Location,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(crate) struct RollbackArgs {
    /// The generation to serve [default: the one before the current]
    generation: Option<u64>,
    #[command(flatten)]
    location: Location,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn list(args: &ListArgs, config: &Config) -> Result<()> {
    let site = args.location.reach(config, Need::Everything)?;
    let directory = &site.directory;
    let (current, numbers) = (directory.current().ok().flatten(), directory.generations()?);
    anyhow::ensure!(!numbers.is_empty(), site.missing());
    let describe = |number: u64| {
        let manifest = directory.manifest(number).ok();
        let recipe = manifest.as_ref().map(|manifest| &manifest.recipe);
        json!({
            "generation": number,
            "current": current == Some(number),
            "published": manifest.as_ref().map(|manifest| format!("{:.0}", manifest.published)),
            "asOf": recipe.map(|recipe| format!("{:.0}", recipe.as_of)),
            "products": manifest.as_ref().map(|manifest| manifest.products),
            "ratesDate": recipe.and_then(|recipe| recipe.rates.date()),
            "feeds": recipe.map(|recipe| &recipe.feeds),
            "model": recipe.and_then(|recipe| recipe.model.as_ref()),
            "damage": directory.verify(number).err().map(|error| error.to_string()),
        })
    };
    let generations: Vec<Value> = numbers.into_iter().map(describe).collect();
    if args.json {
        return print_json(&json!({ "generations": generations }));
    }
    let rows = generations.iter().map(|one| {
        let text = |key: &str| one[key].as_str().unwrap_or_default().to_owned();
        let feeds: Vec<&str> = one["feeds"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let number = format!("{}{}", one["generation"], if one["current"] == true { " (current)" } else { "" });
        let state = one["damage"].as_str().unwrap_or("whole").to_owned();
        [number, text("published"), text("asOf"), one["products"].to_string(), feeds.join(", "), state]
    });
    print(table(&["Generation", "Published", "As of", "Products", "Feeds", "State"], rows))
}

pub(crate) fn roll_back(args: &RollbackArgs, config: &Config) -> Result<()> {
    let mut site = args.location.reach(config, Need::Everything)?;
    anyhow::ensure!(!site.directory.generations()?.is_empty(), site.missing());
    let number = site.directory.lock()?.roll_back(args.generation)?;
    site.publish()?;
    if args.json {
        return print_json(&json!({ "generation": number }));
    }
    print(format!(
        "Generation {number} is current. Running servers follow it, and live updates newer than its feed stay."
    ))
}
