//! `recommend` and `similar`: a client in the terminal.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use giftgenius_catalog::{Money, clip};
use giftgenius_proto::{Connection, v1};

use super::connect::{self, refused};
use super::location::Location;
use super::question::{Conditions, Question};
use crate::config::Config;
use crate::listen::runtime;
use crate::terminal::{print, print_json, table};

#[derive(clap::Args)]
struct Target {
    /// The index to ask
    #[arg(long, value_name = "DIR", env = "GIFTGENIUS_INDEX")]
    index: Option<PathBuf>,
    /// A running service to ask instead
    #[arg(long, value_name = "URL")]
    upstream: Option<String>,
    /// Print the answer as the MCP tool gives it
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(crate) struct RecommendArgs {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    question: Question,
}

#[derive(clap::Args)]
pub(crate) struct SimilarArgs {
    /// The gift that others should be like
    gift_id: String,
    /// Only gifts that cost less
    #[arg(long)]
    cheaper: bool,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    conditions: Conditions,
}

impl Target {
    fn connect(&self, config: &Config) -> Result<Connection> {
        if let Some(url) = &self.upstream {
            return connect::upstream(url, config);
        }
        let index =
            self.index.clone().context("name an index with --index DIR, or a running service with --upstream URL")?;
        let index = tokio::task::block_in_place(|| Location { index }.open_to_read(config))?;
        connect::in_process(Arc::new(index), config)
    }

    fn show(&self, items: Vec<v1::Item>, meta: Option<v1::ListMeta>) -> Result<()> {
        if self.json {
            print_json(&giftgenius_tools::list_json(items, meta))
        } else {
            print_list(&items, &meta.unwrap_or_default())
        }
    }
}

pub(crate) fn recommend(args: &RecommendArgs, config: &Config) -> Result<()> {
    runtime()?.block_on(async {
        let connection = args.target.connect(config)?;
        let request = args.question.request(&connection).await?;
        let response = connection.recommender().recommend_gifts(request).await.map_err(refused)?.into_inner();
        args.target.show(response.items, response.meta)
    })
}

pub(crate) fn similar(args: &SimilarArgs, config: &Config) -> Result<()> {
    runtime()?.block_on(async {
        let connection = args.target.connect(config)?;
        let request = giftgenius_tools::similar_request(args.conditions.arguments(&connection).await?)?;
        let request = v1::SimilarGiftsRequest { gift_id: args.gift_id.clone(), cheaper: args.cheaper, ..request };
        let response = connection.recommender().similar_gifts(request).await.map_err(refused)?.into_inner();
        args.target.show(response.items, response.meta)
    })
}

fn money(wire: &Option<v1::Money>) -> Option<String> {
    let wire = wire.as_ref()?;
    // A space that does not break keeps the amount with its currency.
    Some(Money::new(wire.amount.parse().ok()?, wire.currency.parse().ok()?).to_string().replace(' ', "\u{a0}"))
}

pub(crate) fn print_list(items: &[v1::Item], meta: &v1::ListMeta) -> Result<()> {
    let rows = items.iter().map(|item| {
        let extras = [("was", money(&item.list_price)), ("about", money(&item.budget_price))];
        let extras = extras.into_iter().filter_map(|(word, money)| Some(format!("\n{word}\u{a0}{}", money?)));
        let price = money(&item.price).into_iter().chain(extras).collect();
        [format!("{:.2}", item.score), clip(&item.title, 110).to_owned(), price, item.reason.clone(), item.id.clone()]
    });
    if !meta.segments_used.is_empty() {
        print(format!("Segments: {}", meta.segments_used.join(", ")))?;
    }
    if !items.is_empty() {
        print(table(&["Score", "Gift", "Price", "Why", "Id"], rows))?;
    }
    print(&meta.advice)?;
    if !meta.rates_date.is_empty() {
        print(format!("Converted at the rates of {}.", meta.rates_date))?;
    }
    meta.relaxations.iter().try_for_each(|v1::Relaxation { field, value, segment, candidates, .. }| {
        let change = match (segment, value) {
            (Some(segment), _) => format!("with the related segment {segment}"),
            (None, Some(value)) => format!("with {field} = {value}"),
            (None, None) => format!("without {field}"),
        };
        print(format!("  {change}: {candidates} to choose from"))
    })
}
