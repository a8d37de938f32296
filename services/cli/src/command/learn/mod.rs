//! `learn`

mod products;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use giftgenius_feeds::{OrderTally, PastOrders};
use giftgenius_index::{LiveIndex, Role};
use giftgenius_learning::{History, Lesson};
use giftgenius_server::learning;
use giftgenius_storage::Need;
use serde::Serialize;

use self::products::Products;
use super::location::Location;
use crate::config::Config;
use crate::listen::runtime;
use crate::terminal::{print, print_json};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Exports of orders, as CSV or xlsx: Shopify's, WooCommerce's, or any with an order, a product, a quantity and a date
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    location: Location,
    /// The files' encoding, such as windows-1251 [default: utf-8]
    #[arg(long, requires = "files")]
    encoding: Option<String>,
    /// Delete all that has been learnt, before any files are read
    #[arg(long)]
    forget: bool,
    /// Rank without sales, ratings and clicks. What is learnt is kept
    #[arg(long, conflicts_with = "on")]
    off: bool,
    /// Rank with them again
    #[arg(long)]
    on: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct FileOutcome {
    file: String,
    #[serde(flatten)]
    tally: OrderTally,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    files: Vec<FileOutcome>,
    /// How many orders counted before, and how many do now.
    orders_before: usize,
    orders: usize,
    is_off: bool,
}

impl Outcome {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for FileOutcome { file, tally } in &self.files {
            let OrderTally { orders, void_orders, unknown_lines, skipped_lines, .. } = tally;
            lines.push(format!("Read {file}. Lines: {}. Orders: {orders}.", tally.lines));
            let notes = [
                (void_orders, "Orders that are cancelled, refunded or unpaid", String::new()),
                (unknown_lines, "Lines whose product is not in the catalog", tally.unknown_products.join(", ")),
                (skipped_lines, "Lines that could not be read", tally.problems.join("; ")),
            ];
            for (count, what, examples) in notes.into_iter().filter(|(count, ..)| **count > 0) {
                lines.push(format!(
                    "  {what}: {count}{}{examples}",
                    if examples.is_empty() { "" } else { ", such as " }
                ));
            }
        }
        let change =
            if self.orders == self.orders_before { String::new() } else { format!(", from {}", self.orders_before) };
        let state =
            if self.is_off { "Learning is off; turn it on with --on" } else { "Running servers follow by themselves" };
        lines.push(format!("Orders that count: {}{change}. {state}.", self.orders));
        lines
    }
}

fn read(path: &Path, encoding: Option<&str>, products: &mut Products) -> Result<(String, PastOrders)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    let past = PastOrders::read(file, &name, encoding, &mut |named| products.find(named))?;
    products.failure.take().map_or(Ok(()), Err)?;
    if let ([], [example, ..]) = (past.orders.as_slice(), past.tally.unknown_products.as_slice()) {
        bail!(
            "{name}: none of its products, such as {example:?}, is in the catalog; give their ids, SKUs or titles there"
        );
    }
    Ok((name, past))
}

fn take_in(index: &LiveIndex, (file, PastOrders { orders, tally }): (String, PastOrders)) -> Result<FileOutcome> {
    index.learn(|history| {
        let orders = orders.iter().map(|order| history.completed(order.clone()));
        Lesson { orders: orders.collect(), ..Lesson::default() }
    })?;
    Ok(FileOutcome { file, tally })
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    let site = args.location.reach(config, Need::Current)?;
    let (events, (index, _), runtime) = (site.event_settings(config)?, site.open(Role::Follower)?, runtime()?);
    let mut products = Products::new(&index);
    let files = args.files.iter().map(|path| read(path, args.encoding.as_deref(), &mut products));
    let (files, orders_before) = (files.collect::<Result<Vec<_>>>()?, index.with_history(History::order_count));
    if args.forget {
        runtime.block_on(learning::start_afresh(&index, &events))?;
    }
    let files = files.into_iter().map(|file| take_in(&index, file)).collect::<Result<_>>()?;
    index.learn(|_| Lesson { is_off: (args.off || args.on).then_some(args.off), ..Lesson::default() })?;
    runtime.block_on(learning::catch_up(&index, Some(&events).filter(|_| config.events.enabled != Some(false))))?;
    let (orders, is_off) = index.with_history(|history| (history.order_count(), history.is_off()));
    let outcome = Outcome { files, orders_before, orders, is_off };
    if args.json { print_json(&outcome) } else { outcome.lines().into_iter().try_for_each(print) }
}
