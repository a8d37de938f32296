//! The corrections, to and from a spreadsheet.

use std::sync::Arc;

use axum::extract::{Multipart, State};
use axum::response::IntoResponse;
use http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use maud::{Markup, html};

use crate::console::Console;
use crate::fields::Fields;
use crate::layout::sentence;
use crate::table;
use crate::upload::{Received, file_name};
use crate::visit::{Problem, Result, Visit};

pub(crate) const MAX_BYTES: usize = 500 << 20;

pub(crate) fn form() -> Markup {
    html! {
        form.card.stack method="post" action="/corrections" enctype="multipart/form-data" {
            h2 { "Corrections in a spreadsheet" }
            p.links { a href="/corrections" { "Download the corrected products" } a href="/corrections?all=yes" { "Download every product" } }
            p.hint {
                "Fill in hide (yes), boost (0.5 to 2), interests (“tea, baking” for just these, or “also tea, not coffee”), "
                "ages (“3 to 6 years”), gender, kind or restrictions (“alcohol”, “not weapon”). A blank cell removes that correction, so leave out the columns that you do not mean."
            }
            label { "Table, as CSV or xlsx, of up to 500 MB" input type="file" name="file" required; }
            p { button { "Upload corrections" } }
        }
    }
}

pub(crate) async fn download(visit: Visit) -> Result {
    let (text, _) = visit.console.with_shop(|shop| table::export(shop, visit.fields.has("all")))?;
    let headers =
        [(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, "attachment; filename=\"corrections.csv\"")];
    Ok((headers, text).into_response())
}

pub(crate) async fn receive(State(console): State<Arc<Console>>, form: Multipart) -> Result {
    let upload = Received::of(form).await?;
    let [path] = upload.files.as_slice() else { return Err(Problem::invalid("send one table at a time")) };
    let file = std::fs::File::open(path)?;
    let changes = tokio::task::block_in_place(|| table::import(&console.service, file, &file_name(path), None));
    let table::Changes { request, rows, warnings } =
        changes.map_err(|error| Problem::invalid(format!("nothing was changed: {error}")))?;
    let changed = request.gifts.len();
    console.connection.corrections().correct_gifts(request).await?;
    let content = html! {
        p.notice.good role="status" { "Rows read: " (rows) ". Products changed: " (changed) "." }
        @for warning in &warnings { p.notice { (sentence(warning)) } }
        p.links { a href="/history" { "See or undo it in the history" } }
    };
    Ok(Visit { console, path: "/import".to_owned(), fields: Fields::default() }.page("Corrections uploaded", &content))
}
