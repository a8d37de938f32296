//! Draws the headline figures as an SVG file: a panel of bars for each, on a linear scale from zero.

use crate::report::{HEADLINES, Measure, Report, rounded};

const COLUMNS: usize = 2;
const MARGIN: usize = 16;
const TITLE_HEIGHT: usize = 56;
const PANEL_WIDTH: usize = 410;
const NAME_WIDTH: usize = 90;
const LONGEST_BAR: f64 = 240.0;
const ROW_HEIGHT: usize = 22;

fn text(x: usize, y: usize, weight: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x}" y="{y}" font-weight="{weight}">{words}</text>"#)
}

fn panel(report: &Report, (label, measure): Measure, left: usize, top: usize) -> Vec<String> {
    let highest = report.engines.values().map(measure).fold(f64::MIN_POSITIVE, f64::max);
    let mut shapes = vec![text(left, top, "bold", label)];
    for (row, (name, figures)) in report.engines.iter().enumerate() {
        let (value, start, baseline) = (measure(figures), left + NAME_WIDTH, top + (row + 1) * ROW_HEIGHT);
        let width = (value / highest * LONGEST_BAR).max(1.0);
        let colour = if *name == "giftgenius" { "#0969da" } else { "#8c959f" };
        shapes.extend([
            text(left, baseline, "normal", name),
            format!(r#"<rect x="{start}" y="{}" width="{width:.1}" height="16" fill="{colour}"/>"#, baseline - 12),
            text(start + width as usize + 6, baseline, "normal", &rounded(value)),
        ]);
    }
    shapes
}

pub(crate) fn svg(report: &Report) -> String {
    let panel_height = (report.engines.len() + 2) * ROW_HEIGHT;
    let width = 2 * MARGIN + COLUMNS * PANEL_WIDTH;
    let height = TITLE_HEIGHT + HEADLINES.len().div_ceil(COLUMNS) * panel_height - ROW_HEIGHT;
    let mut shapes = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img">"#),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        r#"<g font-family="sans-serif" font-size="13">"#.to_owned(),
        text(MARGIN, MARGIN + 8, "normal", &report.title()),
    ];
    for (place, measure) in HEADLINES.into_iter().enumerate() {
        let (column, row) = (place % COLUMNS, place / COLUMNS);
        shapes.extend(panel(report, measure, MARGIN + column * PANEL_WIDTH, TITLE_HEIGHT + row * panel_height));
    }
    shapes.join("\n") + "\n</g>\n</svg>\n"
}
