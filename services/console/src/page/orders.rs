//! Orders, and the webhooks about them that have failed.

use giftgenius_proto::{ErrorCode, Failure, v1};
use giftgenius_recommender::Recommender;
use maud::{Markup, html};

use crate::fields::link;
use crate::parts::{choices, post_button, product_link, select, wire_moment};
use crate::visit::{Result, Visit};

const STATUSES: [(&str, &str, v1::OrderStatus); 4] = [
    ("awaiting", "Awaiting payment", v1::OrderStatus::AwaitingPayment),
    ("paid", "Paid", v1::OrderStatus::Paid),
    ("cancelled", "Cancelled", v1::OrderStatus::Cancelled),
    ("expired", "Expired", v1::OrderStatus::Expired),
];

fn status_of(visit: &Visit) -> i32 {
    STATUSES.iter().find(|(name, ..)| *name == visit.fields.text("status")).map_or(0, |(.., status)| (*status).into())
}

fn label(status: v1::OrderStatus) -> &'static str {
    STATUSES.iter().find(|(.., own)| *own == status).map_or("", |(_, label, _)| label)
}

fn badge(order: &v1::Order) -> Markup {
    html! { span.badge.good[order.status() == v1::OrderStatus::Paid] { (label(order.status())) } }
}

fn money(money: &Option<v1::Money>) -> String {
    let exact = money
        .as_ref()
        .and_then(|own| Some(giftgenius_catalog::Money::new(own.amount.parse().ok()?, own.currency.parse().ok()?)));
    exact.map(|money| money.to_string()).unwrap_or_default()
}

async fn failed(visit: &Visit, order_id: &str) -> Result<Vec<v1::FailedWebhook>> {
    let request = v1::ListFailedWebhooksRequest { order_id: order_id.to_owned() };
    Ok(visit.console.connection.orders().list_failed_webhooks(request).await?.into_inner().webhooks)
}

fn webhooks(shop: Recommender, failed: &[v1::FailedWebhook], back: &str) -> Markup {
    html! {
        @if !failed.is_empty() {
            h2 { "Webhooks that failed" }
            ul.rows {
                @for one in failed {
                    li.row {
                        div {
                            a.title href=(link("/order", "id", &one.order_id)) { (one.order_id) } " " span.badge { (label(one.status())) }
                            p { (crate::layout::sentence(&one.cause)) }
                            p.hint {
                                "Tried " (one.tries) "× · "
                                @if one.next_try_time.is_some() { "next try " (wire_moment(shop, one.next_try_time)) } @else { "given up" }
                            }
                        }
                        (post_button("/resend", &[("id", &one.id), ("back", back)], "Send again"))
                    }
                }
            }
        }
    }
}

pub(crate) async fn list(visit: Visit) -> Result {
    let fields = &visit.fields;
    let (text, page_token) = (fields.text("q").to_owned(), fields.text("after").to_owned());
    let request = v1::ListOrdersRequest { text, page_token, status: status_of(&visit), page_size: 0 };
    let page = match visit.console.connection.orders().list_orders(request).await {
        Err(status) if Failure::of_status(&status).is_some_and(|failure| failure.code == ErrorCode::NotConfigured) => {
            let note = html! { p.notice { "This shop takes no orders here: shoppers buy on each gift's own page. An [orders] table in the settings turns them on." } };
            return Ok(visit.page("Orders", &note));
        }
        page => page?.into_inner(),
    };
    let failed = failed(&visit, "").await?;
    let content = visit.console.with_shop(|shop| html! {
        form.bar role="search" {
            label { "Number, e-mail or product" input type="search" name="q" value=(fields.text("q")); }
            (select("Status", "status", "Any", &choices(&STATUSES.map(|(name, label, _)| (name, label))), fields.text("status")))
            button.primary { "Search" }
        }
        @if !failed.is_empty() { p.notice.bad { a href="#failed" { "Webhooks that failed: " (failed.len()) } } }
        @if page.orders.is_empty() { p { "No orders." } }
        ul.rows {
            @for order in &page.orders {
                li.row {
                    div {
                        a.title href=(link("/order", "id", &order.id)) { (order.lines.iter().map(|line| line.title.as_str()).collect::<Vec<_>>().join(", ")) } " " (badge(order))
                        p.hint { (wire_moment(shop, order.create_time)) " · " (order.id) }
                    }
                    strong.amount { (money(&order.total)) }
                }
            }
        }
        @if !page.next_page_token.is_empty() { p.links { a href=(visit.lasting().with("after", &page.next_page_token).link("/orders")) { "Older orders" } } }
        div #failed { (webhooks(shop, &failed, &visit.here())) }
    });
    Ok(visit.page("Orders", &content))
}

pub(crate) async fn show(visit: Visit) -> Result {
    let request = v1::GetOrderRequest { order_id: visit.fields.text("id").to_owned() };
    let order = visit.console.connection.orders().get_order(request).await?.into_inner().order.unwrap_or_default();
    let (failed, back) = (failed(&visit, &order.id).await?, visit.here());
    let mark = |status, label| post_button("/order", &[("id", &order.id), ("status", status), ("back", &back)], label);
    let content = visit.console.with_shop(|shop| html! {
        section.card.stack {
            p { (badge(&order)) " " span.hint { (order.id) " · " (wire_moment(shop, order.create_time)) } }
            ul.plain { @for line in &order.lines { li { (line.quantity) " × " (product_link(&line.gift_id, &line.title)) " at " (money(&line.unit_price)) } } }
            p { "Total " strong { (money(&order.total)) } ", without shipping" }
            @if !order.delivery_email.is_empty() { p { "Send to " strong { (order.delivery_email) } } }
            @if !order.message.is_empty() { h2 { "Gift message" } blockquote { (order.message) } }
            @if order.status() != v1::OrderStatus::Cancelled {
                @if order.status() != v1::OrderStatus::Paid { (mark("paid", "Mark as paid")) }
                details { summary { "Cancel it" } p { "Cancelling is final, and refunds nothing." } (mark("cancelled", "Cancel the order")) }
            }
        }
        (webhooks(shop, &failed, &back))
    });
    Ok(visit.page("Order", &content))
}

pub(crate) async fn mark(visit: Visit) -> Result {
    let request =
        v1::UpdateOrderStatusRequest { order_id: visit.fields.text("id").to_owned(), status: status_of(&visit) };
    visit.console.connection.orders().update_order_status(request).await?;
    Ok(visit.back("done", "marked"))
}

pub(crate) async fn resend(visit: Visit) -> Result {
    visit
        .console
        .connection
        .orders()
        .resend_webhook(v1::ResendWebhookRequest { id: visit.fields.text("id").to_owned() })
        .await?;
    Ok(visit.back("done", "resent"))
}
