//! The shop's settings for links, hiding and boosting.

use giftgenius_feeds::Cause;

use crate::samples;
use crate::support::Shop;

#[test]
fn the_template_links_only_products_without_a_link() {
    let shop = Shop::with(|shop| shop.curation.product_url = Some("https://shop.example.com/p/{id}".to_owned()));
    let catalog = shop.read("id,title,price,url\na/1?x,Mug,10,\nb,Jug,10,https://shop.example.com/jug\n").unwrap();
    assert_eq!(catalog.gifts[0].url.as_deref(), Some("https://shop.example.com/p/a%2F1%3Fx"));
    assert_eq!(catalog.gifts[1].url.as_deref(), Some("https://shop.example.com/jug"));
    assert_eq!(catalog.report.without_link, 0);
}

#[test]
fn the_shops_address_gives_a_platforms_pages() {
    let shop = Shop::with(|shop| shop.curation.shop_url = Some("https://shop.example.com/".to_owned()));
    for (name, link) in [
        ("shopify.csv", Some("https://shop.example.com/products/fox-slippers")),
        ("woocommerce.csv", Some("https://shop.example.com/?p=11")),
        ("table-az.csv", None),
    ] {
        assert_eq!(shop.read(samples::bytes(name)).unwrap().gifts[0].url.as_deref(), link, "{name}");
    }
}

#[test]
fn products_are_hidden_and_boosted_by_id_tag_or_category() {
    let shop = Shop::with(|shop| {
        shop.curation.hide = vec!["1".to_owned(), "Insurance".to_owned(), "spares".to_owned()];
        shop.curation.boost.insert("bestseller".to_owned(), 50.0);
    });
    let feed = "id,title,price,tags,category\n\
        1,Mug,10,,\n\
        2,Cover,10,insurance,\n\
        3,Gasket,10,,Kitchen > Spares\n\
        4,Jug,10,bestseller,Kitchen\n";
    let catalog = shop.read(feed).unwrap();
    assert_eq!(catalog.problems(), [(2, Cause::Hidden), (3, Cause::Hidden), (4, Cause::Hidden)]);
    assert_eq!(catalog.gifts[0].boost, Some(2.0));
}
