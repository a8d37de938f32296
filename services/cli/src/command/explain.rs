//! `explain`

use std::sync::Arc;

use anyhow::Result;
use giftgenius_proto::v1;
use giftgenius_recommender::{Explanation, Recommender};
use giftgenius_taxonomy::Source;

use super::connect;
use super::location::Location;
use super::question::Question;
use crate::config::Config;
use crate::listen::runtime;
use crate::terminal::{print, print_json, table};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The product to explain
    gift_id: String,
    #[command(flatten)]
    location: Location,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    question: Question,
}

fn shares(shares: &[(impl AsRef<str>, f64)], between: &str) -> String {
    shares.iter().map(|(name, share)| format!("{} {share:.2}", name.as_ref())).collect::<Vec<_>>().join(between)
}

/// The tags that each source gave.
fn sources(about: &Explanation) -> impl Iterator<Item = (&'static str, String)> {
    let names = [
        (Source::Feed, "by feed"),
        (Source::Words, "by words"),
        (Source::Reading, "by reading"),
        (Source::WordsAndReading, "by both"),
        (Source::Pin, "by pin"),
        (Source::Correction, "by staff"),
    ];
    names.into_iter().filter_map(|(source, name)| {
        let tags: Vec<&str> =
            about.workings.sources.iter().filter(|(_, own)| *own == source).map(|(tag, _)| &**tag).collect();
        (!tags.is_empty()).then(|| (name, tags.join(", ")))
    })
}

fn show(about: &Explanation) -> Result<()> {
    print(format!("{}  {}", about.id, about.title))?;
    let facts = [
        ("kind", about.kind.clone().unwrap_or_default()),
        ("segments", shares(&about.segments, ", ")),
        ("chances", format!("{} (offered from {:.2})", shares(&about.workings.chances, ", "), about.workings.floor)),
        ("occasions", shares(&about.occasions, ", ")),
        ("traits", about.traits.join(", ")),
        ("ages", about.ages.clone()),
        ("giftability", format!("{:.2}", about.giftability)),
    ];
    for (name, value) in facts.into_iter().chain(sources(about)) {
        print(format!("  {name:12}{}", if value.is_empty() { "none" } else { &value }))?;
    }
    let rows = about.workings.clues.iter().map(|clue| {
        let field = format!("{:?}", clue.field).to_lowercase();
        [clue.subject.clone(), clue.words.clone(), field, clue.feature.clone(), format!("{:.2}", clue.weight)]
    });
    if !about.workings.clues.is_empty() {
        print(table(&["Evidence for", "Words", "Found in", "Feature", "Weight"], rows))?;
    }
    if !about.model.is_empty() {
        let rows = about.model.iter().map(|one| {
            [one.segment.clone()]
                .into_iter()
                .chain([one.cosine, one.by_words, one.with_model].map(|share| format!("{share:.2}")))
        });
        print(table(&["The model's view of", "Cosine", "By words alone", "With the model"], rows))?;
    }
    let Some(request) = &about.request else { return Ok(()) };
    print(format!("For this request, {}.", request.verdict))?;
    request.obstacles.iter().try_for_each(|obstacle| print(format!("  - {obstacle}")))?;
    if request.factors.is_empty() { Ok(()) } else { print(format!("  {}", shares(&request.factors, " × "))) }
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    let index = Arc::new(args.location.open_to_read(config)?);
    let wire = runtime()?.block_on(args.question.request(&connect::in_process(index.clone(), config)?))?;
    let (snapshot, settings) = (index.snapshot(), config.settings()?);
    let shop = Recommender { snapshot: &snapshot, settings: &settings };
    let filters = v1::Filters { recipient: Some(v1::Recipient::default()), ..Default::default() };
    let is_asked = wire != v1::RecommendGiftsRequest { filters: Some(filters), ..Default::default() };
    let request = is_asked.then(|| giftgenius_server::recommend_request(wire, shop)).transpose()?;
    let explanation = shop.explain(&args.gift_id, request.as_ref()).map_err(giftgenius_server::failure_of)?;
    if args.json { print_json(&explanation) } else { show(&explanation) }
}
