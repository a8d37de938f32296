//! How an index's tags are spread, which shows whether a generated catalog is as hard to search as a real one.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// How the tags of each index are spread, over an even sample of its products
#[derive(Parser)]
struct Args {
    #[arg(required = true)]
    indexes: Vec<PathBuf>,
    #[arg(long, default_value_t = 500)]
    sample: usize,
}

fn main() -> Result<()> {
    let args = Args::parse();
    println!("index: products, interests each, % with none, % with the commonest, kinds, % alike in all their tags");
    for index in &args.indexes {
        let snapshot = giftgenius_benches::open(index)?;
        let sample = snapshot.products().step_by((snapshot.product_count() / args.sample).max(1)).take(args.sample);
        let sample = sample.map(|at| snapshot.tags(at)).collect::<Result<Vec<_>, _>>()?;
        let (mut interests, mut sets) = (HashMap::<_, usize>::new(), HashSet::new());
        for tags in &sample {
            tags.interests.iter().for_each(|one| *interests.entry(one.interest).or_default() += 1);
            let strengths = Vec::from_iter(tags.interests.iter().map(|one| (one.interest, one.strength)));
            sets.insert((tags.kind, tags.audience, tags.occasions.clone(), strengths));
        }
        let each = |count: usize| count as f64 / sample.len() as f64;
        println!(
            "{}: {}, {:.1}, {:.0}, {:.0}, {}, {:.0}",
            index.display(),
            sample.len(),
            each(interests.values().sum()),
            100.0 * each(sample.iter().filter(|tags| tags.interests.is_empty()).count()),
            100.0 * each(interests.values().copied().max().unwrap_or(0)),
            HashSet::<_>::from_iter(sample.iter().map(|tags| tags.kind)).len(),
            100.0 * each(sample.len() - sets.len()),
        );
    }
    Ok(())
}
