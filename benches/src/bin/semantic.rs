//! What the sentence model costs: embedding, reindexing an unchanged catalog, and requests.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use giftgenius_benches::catalog::product_id;
use giftgenius_benches::workload::{Kind, Request, requests};
use giftgenius_benches::{generated_index, open, time};
use giftgenius_catalog::{Currency, Gift, GiftId, Language, Rates, Silent, VariantId};
use giftgenius_embeddings::{DEFAULT_MODEL, Model};
use giftgenius_index::{IndexDirectory, Recipe};
use giftgenius_recommender::{Recommender, Settings};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const WISHES: [&str; 5] =
    ["shivering in winter", "keeps losing things", "trouble dozing off", "knotted shoulders", "bored on rainy days"];

/// What the sentence model costs: embedding, reindexing an unchanged catalog, and requests
#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 1_000_000)]
    products: u64,
    /// How many different products are embedded; the catalog repeats them
    #[arg(long, default_value_t = 10_000)]
    embedded: u64,
    /// Where the model and the generated index are kept between runs
    #[arg(long, default_value = "target/tmp")]
    folder: PathBuf,
}

/// Publishes `gifts` over and over under new ids, and returns the seconds that it took.
fn publish(index: &Path, gifts: &[Gift], products: u64, model: Option<&Path>) -> Result<f64> {
    let (started, writer) = (Instant::now(), IndexDirectory::new(index).lock()?);
    let recipe = Recipe::new(jiff::Timestamp::now(), Rates::only(Currency::USD));
    let mut build = match model {
        Some(model) => writer.begin_with_model(recipe, Model::load(model)?, DEFAULT_MODEL, &[Language::EN])?,
        None => writer.begin(recipe)?,
    };
    for first in (0..products).step_by(gifts.len()) {
        let copy = |(number, gift): (u64, &Gift)| {
            let mut gift = Gift { id: GiftId(product_id(number)), ..gift.clone() };
            gift.variants.iter_mut().for_each(|variant| variant.id = VariantId(format!("{first}-{}", variant.id)));
            gift
        };
        build.add((first..products).zip(gifts).map(copy).collect())?;
    }
    build.publish(true, &Silent)?;
    Ok(started.elapsed().as_secs_f64())
}

fn main() -> Result<()> {
    let args = Args::parse();
    let model = giftgenius_embeddings::fetch(DEFAULT_MODEL, &args.folder, &Silent)?;
    let small = open(&generated_index(&args.folder, args.embedded)?)?;
    let gifts: Vec<Gift> = small.products().map(|at| small.gift(at)).collect::<Result<_, _>>()?;
    let scratch = tempfile::tempdir_in(&args.folder)?;
    let (with, without) = (scratch.path().join("with"), scratch.path().join("without"));
    let rate = args.embedded as f64 / publish(&with, &gifts, args.embedded, Some(&model))?;
    println!("first index          {rate:.0} products a second");
    let (cached, plain) =
        (publish(&with, &gifts, args.products, Some(&model))?, publish(&without, &gifts, args.products, None)?);
    println!("every vector cached  {cached:.1} s, against {plain:.1} s without the model: {:.2} times", cached / plain);

    let (with, without, settings) = (open(&with)?, open(&without)?, Settings::default());
    let [with, without] = [&with, &without].map(|snapshot| Recommender { snapshot, settings: &settings });
    let all = requests(without.snapshot, 700, 1)?;
    let of = |kinds: &[Kind]| -> Vec<Request> { all.iter().filter(|one| kinds.contains(&one.kind)).cloned().collect() };
    let known = of(&[Kind::OneSegment, Kind::SeveralSegments, Kind::NarrowBudget, Kind::Recipient]);
    let (slower, plain) = (time(with, &known)?.0, time(without, &known)?.0);
    println!("known segments       {slower:.3} ms, against {plain:.3} ms: {:.2} times", slower / plain);
    let mut wishes = of(&[Kind::OtherWords]);
    wishes.iter_mut().zip(WISHES.iter().cycle()).for_each(|(request, wish)| request.words = Some((*wish).to_owned()));
    for (name, requests) in [("a wish in free words", wishes), ("similar gifts", of(&[Kind::Similar]))] {
        let (median, slowest) = time(with, &requests)?;
        println!("{name:20} {median:.2} ms, and {slowest:.2} ms at the slowest");
    }
    Ok(())
}
