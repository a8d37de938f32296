//! A labelled shop: its export, its labels, and an index of it in scratch space.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use giftgenius_catalog::{Currency, Gift, Language, Rates, Silent};
use giftgenius_feeds::Import;
use giftgenius_index::{IndexDirectory, LiveIndex, Recipe, Role, Snapshot};
use giftgenius_taxonomy::ShopTaxonomy;
use serde::Deserialize;
use tempfile::TempDir;

use crate::command::flags::Flags;
use crate::config::Config;

const EXAMPLE: &str = r#"{"id": "7", "gift": 2, "ages": [18, 99], "restricted": false, "interests": {"coffee": 2}}"#;

#[derive(Deserialize)]
pub(super) struct Label {
    id: String,
    pub(super) gift: u8,
    pub(super) ages: [u16; 2],
    #[serde(default)]
    pub(super) restricted: bool,
    #[serde(default)]
    pub(super) interests: BTreeMap<String, u8>,
}

impl Label {
    /// 0 unless it is a gift.
    pub(super) fn grade(&self, interest: &str) -> u8 {
        self.interests.get(interest).copied().filter(|_| self.gift > 0).unwrap_or_default()
    }
}

pub(super) struct Shop {
    pub(super) name: String,
    pub(super) products: BTreeMap<String, (Gift, Label)>,
    recipe: Recipe,
    scratch: TempDir,
}

fn read_label(line: &str) -> Result<Label> {
    let label: Label = serde_json::from_str(line).map_err(|error| {
        anyhow!("{}; a line looks like {EXAMPLE}", error.to_string().replace(" at line 1 column", " at column"))
    })?;
    ensure!(label.interests.values().chain([&label.gift]).all(|grade| *grade <= 2), "a grade is over 2; use 0, 1 or 2");
    ensure!(label.ages[0] <= label.ages[1], "the ages are the wrong way round; write [MIN, MAX]");
    Ok(label)
}

fn read_labels(path: &Path) -> Result<BTreeMap<String, Label>> {
    let file = path.display();
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {file} as UTF-8 text"))?;
    let mut labels = BTreeMap::new();
    for (number, line) in
        (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| !line.trim().is_empty())
    {
        let label = read_label(line).with_context(|| format!("{file}, line {number}"))?;
        let id = label.id.clone();
        ensure!(
            labels.insert(id.clone(), label).is_none(),
            "{file}, line {number}: {id:?} is labelled twice; keep one"
        );
    }
    Ok(labels)
}

impl Shop {
    /// Products without a label are left out.
    pub(super) fn read(folder: &Path, flags: &Flags, config: &Config) -> Result<Self> {
        let (mut labels, scratch) = (read_labels(&folder.join("labels.jsonl"))?, tempfile::tempdir()?);
        let feed = [(folder.join("catalog.jsonl").display().to_string(), flags.options(config, None)?)];
        let import = Import::read(&feed, scratch.path(), &Silent)?;
        let recipe = Recipe::new(jiff::Timestamp::now(), Rates::only(import.main_currency().unwrap_or(Currency::USD)));
        let mut products = BTreeMap::new();
        import.gifts(&config.curation()?, &recipe.rates, &Silent, |gifts| {
            let labelled = gifts.into_iter().filter_map(|gift| Some((labels.remove(&gift.id.0)?, gift)));
            products.extend(labelled.map(|(label, gift)| (gift.id.0.clone(), (gift, label))));
            anyhow::Ok(())
        })?;
        ensure!(!products.is_empty(), "{}: no label has the id of a product in catalog.jsonl", folder.display());
        let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
        Ok(Self { name, products, recipe, scratch })
    }

    /// Indexes it with these weights, or else the built-in ones.
    pub(super) fn index(&self, weights: Option<&str>, flags: &Flags, config: &Config) -> Result<Arc<Snapshot>> {
        let directory = IndexDirectory::new(self.scratch.path().join("index"));
        let shop_taxonomy = weights.map(|text| ShopTaxonomy { file: "weights".into(), text: text.into() });
        let (writer, recipe) = (directory.lock()?, Recipe { shop_taxonomy, ..self.recipe.clone() });
        let mut build = match flags.model(config, &Silent)? {
            Some((model, name)) => writer.begin_with_model(recipe, model, name, &[Language::EN])?,
            None => writer.begin(recipe)?,
        };
        build.add(self.products.values().map(|(gift, _)| gift.clone()).collect())?;
        build.publish(true, &Silent)?;
        Ok(LiveIndex::open(directory, Role::Follower)?.snapshot())
    }
}
