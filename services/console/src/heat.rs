//! The heat map, for the console and for a file of its own.

use giftgenius_recommender::{CoverageRow, Heat};
use maud::{Markup, PreEscaped, html};

use crate::fields::Fields;
use crate::layout::{STYLES, document};
use crate::parts::grouped;

/// The counts from which a cell has each deeper colour.
const SHADES: [u64; 4] = [1, 3, 7, 30];

/// `field` is what Try it calls a row's id. With none, cells are no links.
fn grid(heat: &Heat, first: &str, rows: &[&CoverageRow], field: Option<&str>) -> Markup {
    let (bands, names) = (heat.bands(), heat.band_names());
    let target = |field, row: &CoverageRow, place: usize| {
        let (min, max) = (bands[place].min().amount, bands[place].max().amount);
        let fields = Fields::default().with(field, &row.id).with("min", min).with("limit", 50);
        if place + 1 < bands.len() { fields.with("max", max) } else { fields }.link("/try")
    };
    html! {
        table.heat {
            thead { tr { th scope="col" { (first) } @for name in &names { th scope="col" { (name) } } } }
            tbody {
                @for row in rows {
                    tr {
                        th scope="row" { (row.name) }
                        @for (place, count) in row.counts.iter().enumerate() {
                            td class={ "shade-" (SHADES.iter().filter(|least| count >= least).count()) } {
                                @if let Some(field) = field {
                                    a href=(target(field, row, place)) aria-label={ (count) " for " (row.name) ", " (names[place]) } { (grouped(count)) }
                                } @else { (grouped(count)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub(crate) fn heat_map(heat: &Heat, has_links: bool) -> Markup {
    let (stocked, empty) = heat.stocked_and_empty();
    html! {
        p { "How many gifts a shopper finds with each budget, in " (heat.currency) ". A band starts just above its first price. Red means none." }
        h2 { "Ages" }
        (grid(heat, "Age", &heat.ages.iter().collect::<Vec<_>>(), has_links.then_some("age")))
        h2 { "Interests" }
        (grid(heat, "Interest", &stocked, has_links.then_some("segment")))
        h2 { "Nothing at any price" }
        p { (empty.iter().map(|row| row.name.as_str()).collect::<Vec<_>>().join(", ")) }
    }
}

/// A heading, the columns' names and the rows.
pub type Listing<'a> = (&'a str, &'a [&'a str], Vec<Vec<String>>);

/// A page that needs nothing else: the heat map, and then tables.
pub fn coverage_file(title: &str, heat: &Heat, tables: &[Listing]) -> String {
    let body = html! {
        main {
            h1 { (title) }
            (heat_map(heat, false))
            @for (heading, columns, rows) in tables.iter().filter(|(.., rows)| !rows.is_empty()) {
                h2 { (heading) }
                table {
                    thead { tr { @for name in *columns { th scope="col" { (name) } } } }
                    tbody { @for cells in rows { tr { @for cell in cells { td { (cell) } } } } }
                }
            }
        }
    };
    document(title, &html! { style { (PreEscaped(STYLES)) } }, &body)
}
