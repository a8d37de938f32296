//! What shoppers asked, clicked and ordered.

use giftgenius_catalog::Money;
use giftgenius_events::{Miss, Report};
use giftgenius_recommender::Recommender;
use jiff::ToSpan;
use maud::{Markup, html};

use crate::chart::chart;
use crate::fields::{Fields, link};
use crate::parts::{grouped, name_of};
use crate::visit::{Problem, Result, Visit};

const LISTED: usize = 10;

fn share(part: i64, whole: i64) -> String {
    if whole == 0 { "–".to_owned() } else { format!("{:.0}%", part as f64 * 100.0 / whole as f64) }
}

/// Each row has a label, a link and a count of requests.
fn ranking(title: &str, mut rows: Vec<(String, Option<String>, i64)>) -> Markup {
    rows.sort_by_key(|(.., requests)| std::cmp::Reverse(*requests));
    let most = rows.first().map_or(0, |(.., requests)| *requests);
    html! {
        section.card {
            h2 { (title) }
            @if rows.is_empty() { p.hint { "None in this period." } }
            ol.ranking {
                @for (label, target, requests) in rows.iter().take(LISTED) {
                    li {
                        @if let Some(target) = target { a href=(target) { (label) } } @else { span { (label) } }
                        meter value=(requests) max=(most) aria-hidden="true" {}
                        span { (grouped(requests)) }
                    }
                }
            }
        }
    }
}

fn figures(shop: Recommender, report: &Report) -> Markup {
    let (all, days) = (&report.figures, &report.days);
    let money = |amount| Money::new(amount, shop.snapshot.rates().catalog()).to_string();
    let asked = |counts: &[giftgenius_events::Count], field: &str| {
        counts
            .iter()
            .map(|one| (name_of(shop, &one.name), Some(link("/try", field, &one.name)), one.requests))
            .collect()
    };
    let lack = |miss: &Miss| {
        let (mut name, mut fields) = (name_of(shop, &miss.segment), Fields::default().with("segment", &miss.segment));
        if let Some(stage) =
            shop.snapshot.taxonomy().stages().iter().find(|stage| Some(&stage.id) == miss.life_stage.as_ref())
        {
            (name, fields) = (format!("{name}, {}", stage.ages), fields.with("age", stage.ages.max_months / 12));
        }
        if let Some(top) = miss.budget_up_to {
            (name, fields) = (format!("{name}, up to {} {}", grouped(top), report.currency), fields.with("max", top));
        }
        (name, Some(fields.link("/try")), miss.requests)
    };
    let budgets = report
        .budgets
        .iter()
        .map(|one| (format!("up to {} {}", grouped(&one.name), report.currency), None, one.requests));
    html! {
        div.grid {
            (chart("Requests", &grouped(all.requests), "Lists that shoppers asked for", days, |day| day.requests.into()))
            (chart("Empty answers", &grouped(all.empty), &format!("{} of requests", share(all.empty, all.requests)), days, |day| day.empty.into()))
            (chart("Clicks", &grouped(all.clicks), "Gifts that shoppers opened", days, |day| day.clicks.into()))
            (chart("Orders", &grouped(all.orders), &format!("For {}, paid or not", grouped(money(all.ordered))), days, |day| day.orders.into()))
            (chart("Revenue", &grouped(money(all.revenue)), "Orders that are marked paid", days, |day| day.revenue))
        }
        div.grid.wide {
            (ranking("Wanted and not found", report.not_found.iter().chain(&report.words_not_found).map(lack).collect()))
            (ranking("Commonest interests", asked(&report.interests, "segment")))
            (ranking("Commonest budgets", budgets.collect()))
            (ranking("Commonest occasions", asked(&report.occasions, "occasion")))
        }
    }
}

pub(crate) async fn show(visit: Visit) -> Result {
    let (service, day) = (&visit.console.service, |name| visit.fields.parsed(name, "a day such as 2027-02-14"));
    let (today, snapshot) = (service.settings.today(), service.index.snapshot());
    let period = Report::period(day("from")?, day("to")?, today).map_err(Problem::invalid)?;
    let report = match visit.console.events().await? {
        Some(store) => store.report(&period, snapshot.rates()).await?,
        None => Report::blank(&period, snapshot.rates()),
    };
    let lost = service.recorder.as_ref().map(|recorder| recorder.lost());
    let content = html! {
        form.bar {
            label { "From" input type="date" name="from" value=(report.from); }
            label { "To" input type="date" name="to" value=(report.to); }
            button { "Show" }
            p.links { @for days in [7, 30, 90, 365] { a href=(link("/", "from", today.saturating_sub((days - 1).days()))) { (days) " days" } } }
        }
        @match lost {
            None => p.notice { "Nothing is recorded, since events.enabled is off." },
            Some(0) => {},
            Some(lost) => p.notice.bad { "This server could not store " (grouped(lost)) " events since it started, so the figures are too low. Its log has the cause." },
        }
        (figures(Recommender { snapshot: &snapshot, settings: &service.settings }, &report))
    };
    Ok(visit.page("Overview", &content))
}
