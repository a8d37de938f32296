//! Writes a generated feed to standard output.

use clap::Parser;
use giftgenius_benches::catalog::{self, Format};

/// Writes a generated feed to standard output
#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 1_000_000)]
    products: u64,
    #[arg(long, default_value_t = catalog::SEED)]
    seed: u64,
    #[arg(long, default_value = "csv")]
    format: Format,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    catalog::write(args.products, args.seed, args.format, std::io::stdout().lock())
}
