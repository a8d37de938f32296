//! Takes exports of past orders, and turns learning off, on or back to its start.

use std::ffi::OsString;
use std::sync::Arc;

use axum::extract::{Multipart, State};
use giftgenius_learning::History;
use maud::{Markup, html};
use serde_json::Value;

use crate::console::Console;
use crate::fields::Fields;
use crate::parts::{grouped, post_button};
use crate::upload::Received;
use crate::visit::{Problem, Result, Visit};

pub(crate) const MAX_BYTES: usize = 2 << 30;

fn content(console: &Console) -> Result<Markup> {
    let read = |history: &History| (history.order_count(), history.is_off());
    let (orders, is_off) = tokio::task::block_in_place(|| console.service.index.with_newest_history(read))?;
    let button = |action, label| post_button("/learn", &[("action", action), ("back", "/learning")], label);
    Ok(html! {
        p { "Among the gifts that suit someone, those that sell, are rated well or get clicked come first. Nothing is shown because it sells." }
        div.grid.wide {
            form.card.stack method="post" action="/learning" enctype="multipart/form-data" {
                h2 { "Past orders" }
                p { "Upload the shop's export of orders, or any table with an order, a product or SKU, a quantity and a date. An order that comes twice counts once. Nothing about a buyer is kept." }
                label { "Exports, as CSV or xlsx, of up to 2 GB" input type="file" name="file" multiple required; }
                details { summary { "How to read it" } label { "Encoding" input name="encoding" placeholder="windows-1252"; } }
                p { button.primary { "Upload and learn" } }
            }
            section.card.stack {
                h2 { "Learning is " (if is_off { "off" } else { "on" }) }
                p { "Orders that count: " (grouped(orders)) "." }
                div { @if is_off { (button("on", "Turn it on")) } @else { (button("off", "Turn it off")) } }
                form.stack method="post" action="/learn" {
                    input type="hidden" name="back" value="/learning";
                    label.tick { input type="checkbox" name="action" value="forget" required; "Delete all that has been learnt from orders and clicks" }
                    p { button { "Start afresh" } }
                }
            }
        }
    })
}

fn report(file: &Value) -> Markup {
    let examples = |key: &str| file[key].as_array().into_iter().flatten().filter_map(Value::as_str).collect::<Vec<_>>();
    let notes = [
        ("voidOrders", "Orders that are cancelled, refunded or unpaid", Vec::new()),
        ("unknownLines", "Lines whose product is not in the catalog", examples("unknownProducts")),
        ("skippedLines", "Lines that could not be read", examples("problems")),
    ];
    html! {
        p.notice.good role="status" { "Read " (file["file"].as_str().unwrap_or_default()) ". Orders: " (grouped(&file["orders"])) "." }
        @for (key, what, examples) in notes.into_iter().filter(|(key, ..)| file[key] != 0) {
            p.notice { (what) ": " (grouped(&file[key])) @if !examples.is_empty() { ", such as " (examples.join("; ")) } "." }
        }
    }
}

fn learn(console: &Console, arguments: &[OsString]) -> Result<Value> {
    tokio::task::block_in_place(|| (console.command)("learn", arguments)).map_err(Problem::invalid)
}

pub(crate) async fn show(visit: Visit) -> Result {
    Ok(visit.page("Learning", &content(&visit.console)?))
}

pub(crate) async fn receive(State(console): State<Arc<Console>>, form: Multipart) -> Result {
    let upload = Received::of(form).await?;
    let encoding =
        upload.fields.has("encoding").then(|| format!("--encoding={}", upload.fields.text("encoding").trim()));
    let flags = encoding.into_iter().chain(["--".to_owned()]).map(OsString::from);
    let outcome = learn(&console, &flags.chain(upload.files.iter().map(Into::into)).collect::<Vec<_>>())?;
    let page = html! { @for file in outcome["files"].as_array().into_iter().flatten() { (report(file)) } (content(&console)?) };
    Ok(Visit { console, path: "/learning".to_owned(), fields: Fields::default() }.page("Learning", &page))
}

pub(crate) async fn switch(visit: Visit) -> Result {
    let action = ["on", "off", "forget"].into_iter().find(|action| *action == visit.fields.text("action"));
    let action = action.ok_or_else(|| Problem::invalid("nothing was chosen; tick the box to start afresh"))?;
    learn(&visit.console, &[format!("--{action}").into()]).map(|_| visit.back("done", "learnt"))
}
