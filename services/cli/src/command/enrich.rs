//! `enrich`: has a language model read the served products, at once or through batch files.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use giftgenius_enrich::Tally;
use giftgenius_index::{Corrections, Readings, Writer};
use giftgenius_storage::Need;
use giftgenius_taxonomy::Taxonomy;
use serde_json::json;

use super::enrichment::Enrichment;
use super::location::Location;
use crate::config::Config;
use crate::terminal::{Bar, print, print_json};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
    /// Write the requests as a file for OpenAI's Batch API, and send nothing
    #[arg(long, value_name = "FILE", group = "instead")]
    export: Option<PathBuf>,
    /// Take in the Batch API's answers, and publish them
    #[arg(long, value_name = "FILE", num_args = 1.., group = "instead")]
    import: Vec<PathBuf>,
    /// Publish the catalog without any reading, so that all is tagged by its words
    #[arg(long, group = "instead")]
    discard: bool,
    /// Ask about products that have a reading too, as after a change of model
    #[arg(long, conflicts_with_all = ["import", "discard"])]
    again: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

fn export(enrichment: &mut Enrichment, file: &std::path::Path, as_json: bool) -> Result<()> {
    let most = enrichment.settings.max_products.unwrap_or(usize::MAX);
    let estimate = enrichment.asker.estimate(&mut enrichment.queue, most)?;
    let files =
        giftgenius_enrich::export(&enrichment.asker, enrichment.asker.batches(&mut enrichment.queue, most)?, file)?;
    if as_json {
        return print_json(&json!({ "files": files, "estimate": estimate }));
    }
    let files: Vec<String> = files.iter().map(|file| file.display().to_string()).collect();
    print(format!("Wrote {estimate} to {}.", files.join(", ")))
}

fn import(enrichment: &Enrichment, files: &[PathBuf], writer: &Writer) -> Result<Tally> {
    let (mut readings, tally) = giftgenius_enrich::import(&enrichment.asker, files)?;
    readings.retain(|(key, reading)| enrichment.known.get(*key).ok().flatten().as_ref() != Some(reading));
    writer.reading_log()?.add(&readings)?;
    Ok(tally)
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    let (settings, mut site) = (config.enrich_settings()?, args.location.reach(config, Need::CurrentAndReadings)?);
    ensure!(site.directory.current()?.is_some(), site.missing());
    let is_asking = args.export.is_none() && args.import.is_empty() && !args.discard;
    ensure!(
        !is_asking || settings.server.is_some(),
        "enrich.url is not set; name a server, or use --export and --import"
    );
    let (writer, bar) = (site.directory.lock()?, Bar::new());
    let recipe = site.directory.served()?.1.recipe;
    let known = if args.again || args.discard { Readings::default() } else { Readings::inherited(&site.directory)? };
    let taxonomy = Taxonomy::load_stored(recipe.shop_taxonomy.as_ref())?;
    let corrections = Corrections::read(&site.directory)?;
    let mut enrichment = Enrichment::new(settings, known, corrections, taxonomy, writer.scratch())?;
    site.directory.each_gift(|gifts| enrichment.offer(&gifts))?;
    enrichment.offer(&site.upserted(&recipe)?)?;
    let tally = match &args.export {
        Some(file) => return export(&mut enrichment, file, args.json),
        None if is_asking => enrichment.ask(&writer, &bar)?,
        None if args.discard => Tally::default(),
        None => import(&enrichment, &args.import, &writer)?,
    };
    let generation = match site.directory.has_pending_readings() {
        _ if args.discard => Some(writer.discard_readings(&bar)?),
        true => Some(writer.change_readings(Readings::inherited(&site.directory)?, &bar)?),
        false => None,
    };
    drop((writer, bar));
    site.publish()?;
    let outcome = enrichment.outcome(&tally);
    if args.json {
        return print_json(
            &json!({ "enrich": outcome, "generation": generation, "warnings": outcome.warning.as_slice() }),
        );
    }
    print(&outcome)?;
    outcome.warning.iter().try_for_each(|warning| print(format!("Warning: {warning}")))?;
    print(generation.map_or("No reading is new, so nothing was published.".into(), |number| {
        format!("Published generation {number}.")
    }))
}
