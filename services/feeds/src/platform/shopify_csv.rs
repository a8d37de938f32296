//! Shopify's product CSV, with its old or new headers.

use giftgenius_catalog::{IdOwner, link_step};

use crate::row::{Field, Row, UNLIMITED, UNSHIPPED};
use crate::table::header::{Header, Platform, Recognised, first_given, layout};
use crate::value::words::yes_or_no;

pub(super) const PLATFORM: Platform = Platform {
    stock_advice: "export Products > Inventory too, and name that file as a second feed",
    ..Platform::new("Shopify CSV", recognise)
};

/// Facts of the product, which stand on its first row.
const PRODUCT: [(Field, &str); 15] = [
    (Field::Title, "title"),
    (Field::Description, "bodyhtml|description"),
    (Field::Brand, "vendor"),
    (Field::Category, "type|producttype"),
    (Field::StandardCategory, "productcategory|googleshoppinggoogleproductcategory"),
    (Field::Tags, "tags"),
    (Field::Published, "published|publishedononlinestore"),
    (Field::Published, "status"),
    (Field::Gender, "googleshoppinggender"),
    (Field::Gender, "targetgenderproductmetafieldsshopifytargetgender"),
    (Field::Ages, "googleshoppingagegroup"),
    (Field::Ages, "agegroupproductmetafieldsshopifyagegroup"),
    (Field::Ages, "recommendedagegroupproductmetafieldsshopifyrecommendedagegroup"),
    (Field::Image, "imagesrc|productimageurl"),
    (Field::Image, "variantimage|variantimageurl"),
];

/// Whether Shopify stops selling a variant when its quantity runs out.
pub(super) fn counts_stock(tracker: &str, policy: &str) -> bool {
    !tracker.is_empty() && !policy.eq_ignore_ascii_case("continue") && yes_or_no(policy) != Some(true)
}

pub(super) fn page(handle: &str) -> String {
    format!("/products/{}", link_step(handle))
}

fn recognise(header: &Header) -> Recognised {
    let is_priced = header.has("variantprice|price") || (header.maps(Field::Price) && !header.has("location|coo"));
    (is_priced && header.has_all(&["handle|urlhandle", "variantprice|urlhandle|option1value"])).then_some(())?;
    let [handle, variant_id, sku, price, list_price, tracker, policy, quantity, gift_card, requires_shipping] = [
        "handle|urlhandle",
        "variantid",
        "variantsku|sku",
        "variantprice|price",
        "variantcompareatprice|compareatprice",
        "variantinventorytracker|inventorytracker",
        "variantinventorypolicy|continuesellingwhenoutofstock",
        "variantinventoryqty|inventoryquantity",
        "giftcard",
        "variantrequiresshipping|requiresshipping",
    ]
    .map(|names| header.column(names));
    let product = PRODUCT.map(|(field, names)| (field, header.column(names)));
    let (options, title) = (header.numbered("option#name", "option#value"), header.column("title"));
    // Only a product's first row names its options.
    let (mut last_handle, mut option_names) = (String::new(), Vec::<String>::new());
    layout(move |line, cells| {
        let handle = handle.of(cells);
        let mut head = Row::product(line, handle);
        product.iter().for_each(|(field, column)| head.set(*field, column.of(cells)));
        if yes_or_no(gift_card.of(cells)) == Some(true) {
            head.set(Field::Kind, "digital");
        }
        if last_handle != handle {
            handle.clone_into(&mut last_handle);
            option_names = options.iter().map(|(name, _)| name.of(cells).to_owned()).collect();
            head.set(Field::Page, &page(handle));
        }
        // Any other row only adds a picture.
        let option = options.first().map_or("", |(_, value)| value.of(cells));
        let is_priced_elsewhere = !price.exists() && !title.of(cells).is_empty();
        if first_given(&[price.of(cells), option, sku.of(cells)]).is_empty() && !is_priced_elsewhere {
            return vec![head];
        }
        let mut offer = Row::variant(line, handle, "");
        option_names.iter().zip(&options).for_each(|(name, (_, value))| offer.add_option(name, value.of(cells)));
        // Only export apps add variant ids, and SKUs repeat or are blank.
        if variant_id.of(cells).parse::<u64>().is_ok() {
            offer.set(Field::Id, variant_id.of(cells));
            offer.id_owner = Some(IdOwner::Shopify);
        } else {
            let parts: Vec<&str> =
                [handle].into_iter().chain(offer.options.iter().map(|(_, value)| &**value)).collect();
            offer.set(Field::Id, &parts.join(":"));
        }
        // The export puts an apostrophe before digits, to keep a spreadsheet from reading them as a number.
        offer.set(Field::Sku, sku.of(cells).trim_start_matches('\''));
        offer.set(Field::Price, price.of(cells));
        offer.set(Field::ListPrice, list_price.of(cells));
        match counts_stock(if tracker.exists() { tracker.of(cells) } else { "shopify" }, policy.of(cells)) {
            false => offer.set(Field::Stock, UNLIMITED),
            // A shop with several locations exports no quantity column, which says nothing about its stock.
            true if !quantity.exists() => offer.uncounted = true,
            true if tracker.exists() => offer.set(Field::Stock, first_given(&[quantity.of(cells), "0"])),
            true => offer.set(Field::Stock, quantity.of(cells)),
        }
        if yes_or_no(requires_shipping.of(cells)) == Some(false) {
            offer.set(Field::Kind, UNSHIPPED);
        }
        vec![head, offer]
    })
}
