//! `fit`: weights from labelled shops, judged on each shop with weights that never saw it.

mod marks;
mod shop;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use giftgenius_catalog::Language;
use giftgenius_recommender::{Recommender, Settings};
use giftgenius_taxonomy::{Examples, InterestId, Label, Purpose, Taxonomy, Wish, fitted_weights};

use self::marks::{Judged, Marks};
use self::shop::Shop;
use super::flags::Flags;
use crate::config::Config;
use crate::terminal::{print, table};

/// The lower ends of the ranges in which forecasts are compared with labels.
const CHANCES: [f64; 5] = [0.2, 0.35, 0.5, 0.65, 0.8];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Folders with catalog.jsonl and labels.jsonl. In A+B, B is more of the same shop, and is left out with it
    #[arg(value_name = "SHOP", required = true)]
    shops: Vec<String>,
    /// More such folders to learn from, which are not judged
    #[arg(long, value_name = "SHOP", num_args = 1..)]
    also: Vec<PathBuf>,
    /// Write the weights that fit all the shops, as a taxonomy file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// List every wrong and missed gift
    #[arg(long)]
    mistakes: bool,
    #[command(flatten)]
    flags: Flags,
}

/// Any interest that a label names is taken to have been judged for every product.
fn judged_interests(shops: &[(Option<usize>, Shop)], taxonomy: &Taxonomy) -> Vec<Judged> {
    let labels = shops.iter().flat_map(|(_, shop)| shop.products.values());
    let names: BTreeSet<&String> = labels.flat_map(|(_, label)| label.interests.keys()).collect();
    let meant = |name: &str| match taxonomy.wish(name, Purpose::Seek, Language::EN) {
        Wish::Interests(ids) => ids.first().copied(),
        _ => None,
    };
    names.into_iter().map(|name| (name.clone(), meant(name))).collect()
}

fn examples(shop: &Shop, judged: &[Judged], args: &Args, config: &Config) -> Result<Examples> {
    let snapshot = shop.index(None, &args.flags, config)?;
    let (mut examples, mut tagger) = (Examples::default(), snapshot.tagger());
    let ids: Vec<InterestId> = judged.iter().filter_map(|(_, id)| *id).collect();
    for (id, (gift, label)) in &shop.products {
        let vector = snapshot.locate(id).map(|at| snapshot.tagged(at)).transpose()?.map(|tagged| tagged.vector);
        let graded = judged.iter().filter_map(|(name, id)| Some(((*id)?, *label.interests.get(name)?)));
        let label = Label { gift: label.gift, interests: graded.collect() };
        examples.add(&mut tagger, gift, &snapshot.leanings(&vector.unwrap_or_default()), label, &ids);
    }
    Ok(examples)
}

fn mean(marks: &[f64]) -> String {
    if marks.is_empty() { "-".to_owned() } else { format!("{:.3}", marks.iter().sum::<f64>() / marks.len() as f64) }
}

fn show(results: &[(&str, Marks)], with_mistakes: bool) -> Result<()> {
    let mut all = Marks::default();
    results.iter().for_each(|(_, marks)| all.add(marks));
    if with_mistakes {
        all.mistakes.iter().try_for_each(print)?;
    }
    let rows = results.iter().map(|(name, marks)| (*name, marks)).chain([("all", &all)]).map(|(name, marks)| {
        let figures = [&marks.right, &marks.found, &marks.children, &marks.open].map(|marks| mean(marks));
        [name.to_owned(), marks.right.len().to_string()]
            .into_iter()
            .chain(figures)
            .chain([marks.restricted_shown.to_string()])
    });
    print(table(&["Left out", "Shown", "Right", "Found", "Children", "Open", "Unsafe"], rows))?;
    let rows = CHANCES.iter().enumerate().map(|(place, from)| {
        let range = *from..CHANCES.get(place + 1).copied().unwrap_or(f64::MAX);
        let inside = all.forecasts.iter().filter(|(chance, _)| range.contains(chance));
        let (chances, outcomes): (Vec<f64>, Vec<f64>) =
            inside.map(|(chance, is_so)| (*chance, f64::from(u8::from(*is_so)))).unzip();
        [format!("{from:.2}"), chances.len().to_string(), mean(&chances), mean(&outcomes)]
    });
    print(table(&["Chance from", "Forecasts", "Mean chance", "Came true"], rows))
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    let (taxonomy, settings) = (Taxonomy::built_in(), Settings::default());
    let grouped = args.shops.iter().enumerate().flat_map(|(group, joined)| {
        let folders = if Path::new(joined).is_dir() { vec![joined.as_str()] } else { joined.split('+').collect() };
        folders.into_iter().map(move |folder| (Some(group), Path::new(folder)))
    });
    let folders = grouped.chain(args.also.iter().map(|folder| (None, folder.as_path())));
    let shops = folders.map(|(group, folder)| Ok((group, Shop::read(folder, &args.flags, config)?)));
    let shops: Vec<(Option<usize>, Shop)> = shops.collect::<Result<_>>()?;
    ensure!(args.shops.len() + args.also.len() > 1, "give two shops or more, so that one can be left out and judged");
    let judged = judged_interests(&shops, &taxonomy);
    for (name, _) in judged.iter().filter(|(_, id)| id.is_none()) {
        print(format!("Warning: {name:?} is not one of the taxonomy's interests, so nothing is learnt from it."))?;
    }
    let examples = shops.iter().map(|(group, shop)| Ok((*group, examples(shop, &judged, args, config)?)));
    let examples: Vec<(Option<usize>, Examples)> = examples.collect::<Result<_>>()?;
    let fitted_without = |left_out: Option<usize>| {
        let kept = examples.iter().filter(|(group, _)| left_out.is_none() || *group != left_out);
        fitted_weights(&kept.map(|(_, examples)| examples).collect::<Vec<_>>(), &taxonomy)
    };
    let mut results = Vec::new();
    for (group, shop) in
        shops.chunk_by(|one, other| one.0 == other.0).map(|same| &same[0]).filter(|one| one.0.is_some())
    {
        let snapshot = shop.index(Some(&fitted_without(*group)), &args.flags, config)?;
        results.push((
            shop.name.as_str(),
            Marks::of(shop, Recommender { snapshot: &snapshot, settings: &settings }, &judged)?,
        ));
    }
    show(&results, args.mistakes)?;
    let Some(out) = &args.out else { return Ok(()) };
    std::fs::write(out, fitted_without(None)).with_context(|| format!("cannot write {}", out.display()))?;
    print(format!("Wrote the weights that fit all {} shops to {}.", shops.len(), out.display()))
}
