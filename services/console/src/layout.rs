//! What surrounds every page.

use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};

use crate::parts::post_button;
use crate::visit::Visit;

pub(crate) const STYLES: &str = include_str!("../browser/console.css");

/// Each with the other pages that belong to it.
const SECTIONS: [(&str, &[&str]); 10] = [
    ("Overview", &["/"]),
    ("Try it", &["/try"]),
    ("Products", &["/products", "/product"]),
    ("To check", &["/queue"]),
    ("Campaigns", &["/campaigns", "/campaign"]),
    ("Coverage", &["/coverage"]),
    ("Orders", &["/orders", "/order"]),
    ("Import", &["/import"]),
    ("Learning", &["/learning"]),
    ("History", &["/history"]),
];

const DONE: [(&str, &str); 5] = [
    ("nothing", "That was already so, and nothing was changed."),
    ("marked", "The order is updated."),
    ("resent", "The webhook is being sent again. If it fails, it will be listed again."),
    ("learnt", "That is done. Shoppers will see it in a moment."),
    ("rolled", "That catalog is current again. Shoppers will see it in a moment."),
];

pub(crate) fn sentence(text: &str) -> String {
    let mut signs = text.trim_end_matches('.').chars();
    signs.next().into_iter().flat_map(char::to_uppercase).chain(signs).chain(['.']).collect()
}

pub(crate) fn document(title: &str, head: &Markup, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                (head)
            }
            body { (body) }
        }
    };
    page.into_string()
}

fn served(title: &str, body: &Markup) -> Html<String> {
    let head = html! { link rel="stylesheet" href="/console.css"; script type="module" src="/console.js" {} };
    Html(document(&format!("{title} · GiftGenius"), &head, body))
}

/// A page that shows nothing of the shop.
pub(crate) fn bare(title: &str, content: &Markup) -> Html<String> {
    served(title, &html! { main.narrow { h1 { (title) } (content) } })
}

impl Visit {
    fn news(&self) -> Markup {
        html! {
            @if let Ok(Some(number)) = self.fields.number::<u64>("edit") {
                div.notice.good role="status" {
                    span { "Saved as edit " (number) "." }
                    (post_button("/undo", &[("number", &number.to_string()), ("back", &self.here())], "Undo"))
                }
            } @else if let Some((_, text)) = DONE.iter().find(|(name, _)| *name == self.fields.text("done")) {
                p.notice.good role="status" { (text) }
            }
        }
    }

    pub(crate) fn page(&self, title: &str, content: &Markup) -> Response {
        let shop = &self.console.service.settings.name;
        let body = html! {
            a.skip href="#content" { "Skip to the page" }
            header {
                p.brand { strong { "GiftGenius" } span { (shop) } }
                nav aria-label="Pages" {
                    @for (name, paths) in SECTIONS {
                        a href=(paths[0]) aria-current=[paths.contains(&self.path.as_str()).then_some("page")] { (name) }
                    }
                }
                @if self.console.keys.are_needed() { (post_button("/logout", &[], "Log out")) }
            }
            main #content { h1 { (title) } (self.news()) (content) }
        };
        served(title, &body).into_response()
    }
}
