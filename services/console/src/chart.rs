//! A figure over a period, as bars.

use giftgenius_events::{Day, Figures};
use maud::{Markup, html};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::parts::grouped;

const MAX_BARS: usize = 92;
const HEIGHT: f64 = 100.0;

fn label(days: &[Day]) -> String {
    let name = |day: &Day| day.day.strftime("%-d %b").to_string();
    match days {
        [first, .., last] => format!("{} to {}", name(first), name(last)),
        _ => days.iter().map(name).collect(),
    }
}

/// In a long period a bar is several days.
pub(crate) fn chart(title: &str, total: &str, note: &str, days: &[Day], value: fn(&Figures) -> Decimal) -> Markup {
    let bars = days.chunks(days.len().div_ceil(MAX_BARS).max(1));
    let bars: Vec<(String, Decimal)> =
        bars.map(|days| (label(days), days.iter().map(|day| value(&day.figures)).sum())).collect();
    let peak = bars.iter().max_by_key(|(_, value)| *value).filter(|(_, value)| *value > Decimal::ZERO);
    let summary = peak.map_or("none in this period".to_owned(), |(when, value)| {
        format!("most: {}, {when}", grouped(value.normalize()))
    });
    let height = |value: Decimal| {
        peak.and_then(|(_, most)| (value / most).to_f64()).map_or(0.0, |share| (share * HEIGHT).max(0.0))
    };
    html! {
        section.card.figure {
            h2 { (title) }
            p.total { (total) }
            p.hint { (note) }
            svg viewBox={ "0 0 " (bars.len()) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label={ (title) " over time; " (summary) } {
                @for (place, (when, value)) in bars.iter().enumerate() {
                    rect x={ (place) ".1" } width="0.8" y=(format!("{:.1}", HEIGHT - height(*value))) height=(format!("{:.1}", height(*value))) {
                        title { (when) ": " (grouped(value.normalize())) }
                    }
                }
            }
            p.axis aria-hidden="true" {
                span { (label(&days[..days.len().min(1)])) } span { (summary) } span { (label(&days[days.len().saturating_sub(1)..])) }
            }
        }
    }
}
