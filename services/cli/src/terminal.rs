//! Output for people: tables, progress and logs.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use anyhow::Context;
use comfy_table::{ContentArrangement, Table};
use indicatif::{ProgressBar, ProgressStyle};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::fmt::writer::BoxMakeWriter;

use crate::config::{Log, LogFormat};
use crate::log_queue::{Flusher, LogQueue};

const PIPED_WIDTH: u16 = 120;

/// A feed's text may hold control characters, which must not steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|sign: char| sign.is_control() && sign != '\n', " ")
}

/// Prints a line, and is quiet if the reader has gone, as `head` does.
pub(crate) fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(std::io::stdout(), "{}", printable(&text.to_string())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(()),
    }
}

pub(crate) fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string_pretty(value)?)
}

pub(crate) fn table<Row: IntoIterator<Item = String>>(header: &[&str], rows: impl IntoIterator<Item = Row>) -> Table {
    let mut table = Table::new();
    table.load_preset(comfy_table::presets::UTF8_HORIZONTAL_ONLY).set_content_arrangement(ContentArrangement::Dynamic);
    table
        .remove_style(comfy_table::TableComponent::HorizontalLines)
        .remove_style(comfy_table::TableComponent::MiddleIntersections);
    if table.width().is_none() {
        table.set_width(PIPED_WIDTH);
    }
    table.set_header(header).add_rows(rows.into_iter().map(|row| row.into_iter().collect::<Vec<_>>()));
    table
}

/// Logs go to standard error. A command that is not a server logs only what is wrong.
/// Dropping what it returns writes the lines that are still queued.
pub(crate) fn start_logging(log: &Log, is_server: bool) -> anyhow::Result<Option<Flusher>> {
    let default = if is_server { "warn,giftgenius=info" } else { "warn" };
    // rmcp's and ureq's own messages may quote a request with its credentials, and tantivy's are routine.
    let filter = format!("{},rmcp=off,ureq=off,tantivy=warn", log.level.as_deref().unwrap_or(default));
    let filter = EnvFilter::try_new(filter).context("log.level is not a level or filter; try info or warn")?;
    let is_terminal = std::io::stderr().is_terminal();
    let (queue, flusher) = is_server.then(LogQueue::start).unzip();
    let writer = queue.map_or_else(|| BoxMakeWriter::new(std::io::stderr), BoxMakeWriter::new);
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(writer).log_internal_errors(false);
    match log.format.unwrap_or(if is_server && !is_terminal { LogFormat::Json } else { LogFormat::Text }) {
        LogFormat::Json => logs.json().flatten_event(true).init(),
        LogFormat::Text => logs.with_ansi(is_terminal).with_target(false).init(),
    }
    Ok(flusher)
}

/// A progress bar on standard error, if that is a terminal.
pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:12} {wide_bar} {percent:>3}% {elapsed:>4}");
        Self(ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }
}

impl giftgenius_catalog::Progress for Bar {
    fn begin(&self, stage: &str, steps: u64) {
        self.0.set_message(stage.to_owned());
        self.0.set_length(steps);
        self.0.set_position(0);
    }

    fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
