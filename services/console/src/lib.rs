//! The console: pages on which a shop's staff see its figures and correct its gifts.
//!
//! It reads the served catalog in this process, so that trying a request records nothing. Every change goes through
//! an admin call of the gRPC API, or through the command that would make it from a terminal.

mod access;
mod chart;
mod console;
mod fields;
mod heat;
mod layout;
mod page;
mod parts;
mod patch;
pub mod table;
mod upload;
mod visit;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use giftgenius_server::Service;
use http::header::CONTENT_TYPE;
use tower_http::compression::CompressionLayer;

use crate::console::Console;
pub use crate::console::{Command, ConsoleSettings};
pub use crate::heat::{Listing, coverage_file};
use crate::page::{
    campaign, campaigns, coverage, history, import, learning, orders, overview, product, products, queue, spreadsheet,
    try_it,
};

const MAX_FORM_BYTES: usize = 1 << 20;

pub fn router(service: Arc<Service>, settings: ConsoleSettings) -> Router {
    let console = Arc::new(Console::new(service, settings));
    let guarded = Router::new()
        .route("/", get(overview::show))
        .route("/try", get(try_it::show))
        .route("/products", get(products::show))
        .route("/product", get(product::show))
        .route("/correct", post(patch::apply))
        .route("/queue", get(queue::show))
        .route("/campaigns", get(campaigns::show))
        .route("/campaign", get(campaign::show).post(campaign::save))
        .route("/coverage", get(coverage::show))
        .route("/orders", get(orders::list))
        .route("/order", get(orders::show).post(orders::mark))
        .route("/resend", post(orders::resend))
        .route("/import", get(import::show).post(import::receive).layer(DefaultBodyLimit::max(import::MAX_BYTES)))
        .route("/publish", post(import::publish))
        .route("/rollback", post(import::roll_back))
        .route(
            "/corrections",
            get(spreadsheet::download).post(spreadsheet::receive).layer(DefaultBodyLimit::max(spreadsheet::MAX_BYTES)),
        )
        .route(
            "/learning",
            get(learning::show).post(learning::receive).layer(DefaultBodyLimit::max(learning::MAX_BYTES)),
        )
        .route("/learn", post(learning::switch))
        .route("/history", get(history::show))
        .route("/undo", post(history::undo))
        .fallback(visit::not_found)
        .layer(axum::middleware::from_fn_with_state(console.clone(), access::admit));
    Router::new()
        .route("/login", get(access::login_form).post(access::log_in))
        .route("/logout", post(access::log_out))
        .route("/console.css", get(([(CONTENT_TYPE, "text/css")], layout::STYLES)))
        .route("/console.js", get(([(CONTENT_TYPE, "text/javascript")], include_str!("../browser/console.js"))))
        .route(
            "/pages/browser/cards/small-pictures.js",
            get(([(CONTENT_TYPE, "text/javascript")], giftgenius_pages::SMALL_PICTURES)),
        )
        .merge(guarded)
        .layer(DefaultBodyLimit::max(MAX_FORM_BYTES))
        .layer(axum::middleware::from_fn_with_state(console.clone(), access::guard))
        .layer(CompressionLayer::new())
        .with_state(console)
}
