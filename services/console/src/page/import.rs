//! Takes an export, shows what it would change, and publishes it or goes back to an earlier one.

use std::sync::Arc;

use axum::extract::{Multipart, State};
use axum::response::{IntoResponse, Redirect};
use giftgenius_recommender::Recommender;
use http::HeaderValue;
use maud::{Markup, html};

use super::spreadsheet;
use crate::console::Console;
use crate::layout::sentence;
use crate::parts::{choices, grouped, moment, post_button, select};
use crate::upload::{Named, Outcome, Received, Stage, file_name};
use crate::visit::{Problem, Result, Visit};

pub(crate) const MAX_BYTES: usize = 2 << 30;
const EXAMPLES: usize = 5;

fn changed(verb: &str, count: Option<u64>, first: &[Named]) -> Markup {
    html! {
        @if let Some(count) = count {
            @if first.is_empty() { p { (verb) " " (grouped(count)) } } @else {
                details {
                    summary { (verb) " " (grouped(count)) }
                    ul.plain {
                        @for one in first { li { (one.title) " " span.hint { (one.id) } } }
                        @if count > first.len() as u64 { li { "and " (grouped(count - first.len() as u64)) " more" } }
                    }
                }
            }
        }
    }
}

fn report(outcome: &Outcome) -> Markup {
    html! {
        @for feed in &outcome.feeds { p { "Read " strong { (file_name(feed.file.as_ref())) } " as " (feed.format) "." } }
        p { (grouped(outcome.indexed)) " products, of which " (grouped(outcome.sold_out)) " sold out. " (grouped(outcome.skipped)) " skipped." }
        (changed("Products added:", outcome.added, &outcome.first_added))
        (changed("Products removed:", outcome.removed, &outcome.first_removed))
        @for cause in &outcome.causes {
            details {
                summary { (grouped(cause.count)) " " (cause.advice) }
                ul.plain {
                    @for one in outcome.problems.iter().filter(|one| one.cause == cause.cause).take(EXAMPLES) { li { "Line " (one.line) " " span.hint { (one.id) } ": " (one.message) } }
                }
            }
        }
        @for warning in &outcome.warnings { p.notice { (sentence(warning)) } }
    }
}

fn progress(number: u64, stage: &Stage) -> Markup {
    html! {
        section.card.stack {
            @match stage {
                Stage::Checking => p role="status" { "Reading the export…" },
                Stage::Publishing => p role="status" { "Publishing. Shoppers see the old catalog until the new one is whole." },
                Stage::Failed(message) => {
                    h2 { "Nothing was published" }
                    p.notice.bad.lines role="alert" { (message) }
                    p.hint { "Where it names a flag such as --currency, fill in the field of that name under “How to read it”." }
                },
                Stage::Published(outcome) => { h2 { "Published" } (report(outcome)) },
                Stage::Checked(outcome, _) => {
                    h2 { "Ready to publish" }
                    (report(outcome))
                    form.stack method="post" action="/publish" {
                        input type="hidden" name="upload" value=(number);
                        @if outcome.needs_force { label.tick { input type="checkbox" name="force" value="yes" required; "The catalog is meant to shrink this much" } }
                        p { button.primary { "Publish" } }
                    }
                },
            }
        }
    }
}

fn generations(console: &Console, shop: Recommender) -> Result<Markup> {
    let directory = console.service.index.directory();
    let (current, kept) = (directory.current()?, directory.generations()?);
    Ok(html! {
        h2 { "Catalogs that are kept" }
        ul.rows {
            @for (number, manifest) in kept.into_iter().rev().filter_map(|number| Some((number, directory.manifest(number).ok()?))) {
                li.row {
                    div {
                        strong { "Catalog " (number) } " " @if Some(number) == current { span.badge.good { "Current" } }
                        p.hint { (grouped(manifest.products)) " products · " (moment(shop, manifest.published)) " · " (manifest.recipe.feeds.iter().map(|feed| file_name(feed.as_ref())).collect::<Vec<_>>().join(", ")) }
                    }
                    @if Some(number) != current { (post_button("/rollback", &[("generation", &number.to_string()), ("back", "/import")], "Go back to this one")) }
                }
            }
        }
    })
}

pub(crate) async fn show(visit: Visit) -> Result {
    let (console, last) = (&visit.console, visit.console.uploads.last().clone());
    let content = html! {
        @if let Some((number, stage)) = &last { (progress(*number, stage)) }
        div.grid.wide {
            form.card.stack method="post" action="/import" enctype="multipart/form-data" {
                h2 { "Products" }
                p { "Upload the shop's whole export, of up to 2 GB. You will see what it changes before anything is published. Corrections and campaigns stay." }
                @if console.refreshes_feeds { p.notice { "This server also reads its feeds on a schedule, which will replace an upload." } }
                input type="hidden" name="saved";
                label { "Export files" input type="file" name="file" multiple required; }
                details {
                    summary { "How to read it" }
                    div.stack {
                        p.hint { "Most exports need none of this. It is remembered for a file of the same name." }
                        label { "Currency" input name="currency" placeholder="USD" maxlength="3"; }
                        label { "Encoding" input name="encoding" placeholder="windows-1252"; }
                        (select("Decimal mark", "decimal-mark", "From the prices", &choices(&[("point", "Point"), ("comma", "Comma")]), ""))
                        label { "Map, one column a line" textarea name="map" rows="2" placeholder="title=Name" {} }
                    }
                }
                p { button.primary { "Upload and check" } }
            }
            (spreadsheet::form())
        }
        (console.with_shop(|shop| generations(console, shop))?)
    };
    let mut page = visit.page("Import", &content);
    if matches!(last, Some((_, Stage::Checking | Stage::Publishing))) {
        page.headers_mut().insert("refresh", HeaderValue::from_static("1"));
    }
    Ok(page)
}

pub(crate) async fn receive(State(console): State<Arc<Console>>, form: Multipart) -> Result {
    console.check_upload(Received::of(form).await?).map(|()| Redirect::to("/import").into_response())
}

pub(crate) async fn publish(Visit { console, fields, .. }: Visit) -> Result {
    console
        .publish_upload(fields.number("upload")?, fields.has("force"))
        .map(|()| Redirect::to("/import").into_response())
}

pub(crate) async fn roll_back(visit: Visit) -> Result {
    let number: u64 = visit.fields.number("generation")?.ok_or_else(|| Problem::invalid("no catalog was chosen"))?;
    tokio::task::block_in_place(|| (visit.console.command)("rollback", &[number.to_string().into()]))
        .map_err(Problem::invalid)?;
    visit.console.uploads.last().take_if(|(_, stage)| matches!(stage, Stage::Published(_)));
    Ok(visit.back("done", "rolled"))
}
