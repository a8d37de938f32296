//! Coverage as one HTML page that needs nothing else.

use giftgenius_recommender::CoverageRow;

use super::coverage::{Findings, SUGGESTION_COLUMNS, SUGGESTIONS};

/// From this many gifts on, a cell has its full colour.
const PLENTY: f64 = 30.0;

pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

fn table(class: &str, header: &[impl AsRef<str>], rows: impl Iterator<Item = String>) -> String {
    let header: String = header.iter().map(|name| format!("<th scope=col>{}</th>", escape(name.as_ref()))).collect();
    let rows: String = rows.map(|cells| format!("<tr>{cells}</tr>\n")).collect();
    format!("<table class=\"{class}\"><thead><tr>{header}</tr></thead><tbody>\n{rows}</tbody></table>\n")
}

pub(crate) fn list<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    table("list", &header, rows.map(|cells| cells.map(|cell| format!("<td>{}</td>", escape(&cell))).concat()))
}

fn heat<'a>(first: &str, bands: &[String], rows: impl IntoIterator<Item = &'a CoverageRow>) -> String {
    let cell = |count: &u64| match *count {
        0 => "<td class=none>0</td>".to_owned(),
        count => format!("<td style=\"--heat:{:.2}\">{count}</td>", 0.12 + 0.6 * (count as f64).log(PLENTY).min(1.0)),
    };
    let row = |row: &CoverageRow| {
        format!("<th scope=row>{}</th>", escape(&row.name)) + &row.counts.iter().map(cell).collect::<String>()
    };
    table("heat", &[&[first.to_owned()], bands].concat(), rows.into_iter().map(row))
}

pub(crate) fn page(findings: &Findings, shop: &str) -> String {
    let (coverage, bands, (stocked, empty)) = (&findings.coverage, findings.band_names(), findings.stocked_and_empty());
    let title = escape(&if shop.is_empty() { "Gift coverage".to_owned() } else { format!("Gift coverage of {shop}") });
    let mut page = format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\n\
         <title>{title}</title><style>{}</style>\n<h1>{title}</h1>\n\
         <p>How many gifts a shopper would find at each price, in {}. Red means none.</p>\n",
        include_str!("heat_map.css"),
        coverage.currency
    );
    let mut section = |heading: &str, body: String| page += &format!("<h2>{heading}</h2>\n{body}");
    if !findings.unmet.is_empty() {
        section("Asked for and not found", list(["Segment", "Budget", "Requests"], findings.unmet_rows().take(50)));
    }
    section("Ages", heat("Age", &bands, &coverage.ages));
    section("Interests", heat("Interest", &bands, stocked));
    let names: Vec<&str> = empty.iter().map(|row| row.name.as_str()).collect();
    section("Nothing at any price", format!("<p>{}</p>\n", escape(&names.join(", "))));
    if !coverage.suggestions.is_empty() {
        section(SUGGESTIONS, list(SUGGESTION_COLUMNS, findings.suggestion_rows()));
    }
    let unclaimed = coverage
        .unclaimed
        .iter()
        .map(|one| [one.id.clone(), one.title.clone(), one.category.clone().unwrap_or_default()]);
    let heading = format!("No segment claims {} of {} products", coverage.unclaimed_count, coverage.products);
    section(&heading, list(["Id", "Title", "Category"], unclaimed));
    page
}
