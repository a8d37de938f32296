//! `corrections`

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use giftgenius_console::table::{self, Changes};
use giftgenius_server::Service;
use serde_json::json;

use super::connect::{own_service, refused};
use super::location::Location;
use crate::config::Config;
use crate::listen::runtime;
use crate::terminal::{print, print_json};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("file").required(true))]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
    /// Write the corrections to this CSV file
    #[arg(long, value_name = "FILE", group = "file")]
    export: Option<PathBuf>,
    /// Give every product a row, and not only those that are corrected
    #[arg(long, conflicts_with = "import")]
    all: bool,
    /// Apply a CSV or xlsx table with id and any of hide, boost, interests, ages, gender, kind and restrictions
    #[arg(long, value_name = "FILE", group = "file")]
    import: Option<PathBuf>,
    /// The table's encoding, such as windows-1251 [default: utf-8]
    #[arg(long, conflicts_with = "export")]
    encoding: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn export(args: &Args, path: &Path, service: &Service) -> Result<()> {
    let (text, rows) = service.with_recommender(|shop| table::export(shop, args.all))?;
    std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
    if args.json {
        print_json(&json!({ "rows": rows }))
    } else {
        print(format!("Wrote {}. Rows: {rows}.", path.display()))
    }
}

fn import(args: &Args, path: &Path, service: &Arc<Service>) -> Result<()> {
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let changes = table::import(service, file, &name, args.encoding.as_deref());
    let Changes { request, rows, warnings } = changes.map_err(|error| anyhow!("{error}. Nothing was changed"))?;
    let (changed, mut client) = (request.gifts.len(), service.admins_connection().corrections());
    let revision = runtime()?.block_on(client.correct_gifts(request)).map_err(refused)?.into_inner().revision;
    if args.json {
        return print_json(&json!({ "rows": rows, "changed": changed, "revision": revision, "warnings": warnings }));
    }
    warnings.iter().try_for_each(|warning| print(format!("Warning: {warning}")))?;
    let edit = if changed > 0 {
        format!(", as edit {revision}. Running servers show it within a second")
    } else {
        String::new()
    };
    print(format!("Rows read: {rows}. Products changed: {changed}{edit}."))
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    let service = own_service(Arc::new(args.location.open_to_read(config)?), config)?;
    args.export.iter().try_for_each(|path| export(args, path, &service))?;
    args.import.iter().try_for_each(|path| import(args, path, &service))
}
