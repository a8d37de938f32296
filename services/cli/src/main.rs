//! The `giftgenius` command: flags, configuration and wiring.

mod command;
mod config;
mod connections;
mod listen;
mod log_queue;
mod signals;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::command::{
    corrections, coverage, demo, enrich, eval, explain, fit, generations, learn, listing, mcp, recommend, reindex,
    report, serve,
};
use crate::config::Config;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Recommends gifts from a shop's product export, on its own site, in ChatGPT and over gRPC.
///
/// Start with `giftgenius demo`.
#[derive(Parser)]
#[command(name = "giftgenius", version)]
struct Cli {
    /// A TOML file of settings; paths in it are relative to it
    #[arg(long, global = true, value_name = "FILE", env = "GIFTGENIUS_CONFIG")]
    config: Option<PathBuf>,
    /// For a server's own runs: stop when standard input closes
    #[arg(long, global = true, hide = true)]
    child: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Try it: index the sample shop or your feed, show an example, and serve the finder
    Demo(demo::Args),
    /// Build an index from a shop's exports, and publish it
    Reindex(reindex::Args),
    /// Have a language model read the products that it has not read yet, at once or through batch files
    Enrich(enrich::Args),
    /// Learn from exports of past orders which gifts sell, or turn learning off or on, or start it afresh
    Learn(learn::Args),
    /// Serve an index over gRPC and, if asked, the finder, the JSON API, MCP and the console
    Serve(serve::Args),
    /// Run MCP or the finder alone, in front of a running service
    Mcp(mcp::Args),
    /// Ask for gifts
    Recommend(recommend::RecommendArgs),
    /// Ask for alternatives to a gift
    Similar(recommend::SimilarArgs),
    /// Show why a product has its tags, and why it did or did not appear for a request
    Explain(explain::Args),
    /// Score the ranking against graded requests
    Eval(eval::Args),
    /// Fit the weights of evidence to labelled shops, and judge them on each shop that is left out
    Fit(fit::Args),
    /// Show for which interests, ages and prices the shop has nothing to offer
    Coverage(coverage::Args),
    /// Show what shoppers asked, clicked and ordered, and what they did not find
    Report(report::Args),
    /// Export the staff's corrections as a table, or import one
    Corrections(corrections::Args),
    /// List the generations that an index keeps
    Generations(generations::ListArgs),
    /// Serve an earlier generation again
    Rollback(generations::RollbackArgs),
    /// Print the app's listing, for OpenAI's submission form
    Listing,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

fn run(cli: Cli) -> anyhow::Result<()> {
    signals::stop_as_first_process()?;
    if cli.child {
        command::end_with_server();
    }
    let config = Config::load(cli.config.as_deref())?;
    let is_server = matches!(cli.command, Command::Serve(_) | Command::Mcp(_));
    let _flusher = terminal::start_logging(&config.log, is_server)?;
    // Two of the libraries bring a provider each, so rustls would not choose by itself.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    match cli.command {
        Command::Demo(args) => demo::run(args, config, cli.config),
        Command::Reindex(args) => reindex::run(&args, &config),
        Command::Enrich(args) => enrich::run(&args, &config),
        Command::Learn(args) => learn::run(&args, &config),
        Command::Serve(args) => serve::run(args, config, cli.config),
        Command::Mcp(args) => mcp::run(&args, &config),
        Command::Recommend(args) => recommend::recommend(&args, &config),
        Command::Similar(args) => recommend::similar(&args, &config),
        Command::Explain(args) => explain::run(&args, &config),
        Command::Eval(args) => eval::run(&args, &config),
        Command::Fit(args) => fit::run(&args, &config),
        Command::Coverage(args) => coverage::run(&args, &config),
        Command::Report(args) => report::run(&args, &config),
        Command::Corrections(args) => corrections::run(&args, &config),
        Command::Generations(args) => generations::list(&args, &config),
        Command::Rollback(args) => generations::roll_back(&args, &config),
        Command::Listing => listing::run(&config),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "giftgenius", &mut script);
            terminal::print(String::from_utf8(script)?)
        }
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", terminal::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}
