//! The habits of shop platforms that the samples do not show.

use giftgenius_catalog::{AgeRange, Cause, Fulfilment, Language};

use crate::support::read;

#[test]
fn shopify_without_a_quantity_column_says_nothing_about_stock() {
    let catalog = read(
        "Handle,Title,Variant Inventory Tracker,Variant Inventory Policy,Variant Price\n\
         mug,Mug,shopify,deny,10.00\n",
    );
    assert_eq!(catalog.offers(), ["mug: 10.00 USD"]);
}

#[test]
fn shopify_keeps_option_names_where_the_title_is_filled_down() {
    let catalog = read(
        "Handle,Title,Option1 Name,Option1 Value,Variant Price\n\
         tee,Tee,Size,S,10.00\n\
         tee,Tee,,M,11.00\n",
    );
    assert_eq!(catalog.gifts[0].variants[1].options, [("Size".to_owned(), "M".to_owned())]);
}

#[test]
fn woocommerce_in_ukrainian_keeps_its_sale_dates() {
    let catalog = read(
        "ID,Тип,Ім'я,Опубліковано,Дата старту акційної ціни,Дата кінця акційної ціни,В наявності?,\
         Ціна зі знижкою,Звичайна ціна\n\
         7,simple,Чашка,1,2020-01-01 0:00:00,2020-01-31 23:59:59,0,\"80,50\",100\n\
         8,simple,Глечик,'-1,,,1,,200\n",
    );
    assert_eq!(catalog.offers(), ["7: 100.00 USD, 0 left"]);
    assert_eq!(catalog.problems(), [(3, Cause::Unpublished)]);
    let sale = catalog.gifts[0].variants[0].sale.as_ref().unwrap();
    assert_eq!(sale.ends.unwrap().to_string(), "2020-01-31T23:59:59Z");
}

#[test]
fn woocommerce_ships_a_book_that_is_also_a_download() {
    let catalog = read(
        "ID,Type,Name,Regular price,Parent\n\
         2,\"variation, downloadable, virtual\",Atlas - PDF,9,id:1\n\
         3,variation,Atlas - Hardback,30,id:1\n\
         1,variable,Atlas,,\n",
    );
    assert_eq!(catalog.offers(), ["2: 9.00 USD", "3: 30.00 USD"]);
    assert_eq!((catalog.gifts[0].title(Language::En), catalog.gifts[0].fulfilment), ("Atlas", Fulfilment::Physical));
}

#[test]
fn prom_marks_what_is_sold_out_with_a_blank_and_gives_ages_a_unit() {
    let catalog = read(
        "<yml_catalog><offer id=\"1\" available=\"\"><name>Брязкальце</name><price>90</price>\
         <currencyId>UAH</currencyId><param name=\"Вік\" unit=\"міс\">3-12</param></offer></yml_catalog>",
    );
    assert_eq!(catalog.offers(), ["1: 90.00 UAH, 0 left"]);
    assert_eq!(catalog.gifts[0].ages, Some(AgeRange { min_months: 3, max_months: 12 }));
}

#[test]
fn proms_sheet_is_a_plain_table() {
    let catalog = read(
        "Код_товару,Назва_позиції,Назва_позиції_укр,Ціна,Валюта,Наявність,\
         Унікальний_ідентифікатор,Ідентифікатор_товару\n\
         A,Кружка,Кухоль,120,UAH,!,501,\n\
         B,Кувшин,Глечик,300,UAH,-,502,\n",
    );
    assert_eq!(catalog.offers(), ["501: 120.00 UAH", "502: 300.00 UAH, 0 left"]);
    assert_eq!(catalog.gifts[0].title(Language::Uk), "Кухоль");
}

#[test]
fn magento_keeps_its_stock_flag_and_sale_dates() {
    let catalog = read(
        "sku,name,price,special_price,special_price_to_date,qty,is_in_stock\n\
         mug,Mug,10.000000,8.000000,1/31/20,100.0000,0\n",
    );
    assert_eq!(catalog.offers(), ["mug: 10.00 USD, 0 left"]);
    let sale = catalog.gifts[0].variants[0].sale.as_ref().unwrap();
    assert_eq!(sale.ends.unwrap().to_string(), "2020-02-01T00:00:00Z");
}

#[test]
fn atom_may_describe_a_product_in_its_content() {
    let catalog = read(
        "<feed><entry><g:id>1</g:id><title>Mug</title><content type=\"html\">&lt;p&gt;Stoneware&lt;/p&gt;</content>\
         <g:price>10 USD</g:price></entry></feed>",
    );
    assert_eq!(catalog.gifts[0].description(Language::En), "Stoneware");
}

#[test]
fn the_commerce_protocol_counts_in_each_currencys_minor_units() {
    let catalog = read(
        "{\"id\":\"fan\",\"title\":\"Fan\",\"variants\":[\
         {\"id\":\"a\",\"price\":{\"amount\":1500,\"currency\":\"JPY\"}},\
         {\"id\":\"b\",\"price\":{\"amount\":19.99,\"currency\":\"JPY\"}}]}\n",
    );
    assert_eq!(catalog.offers(), ["a: 1500 JPY"]);
    assert_eq!(catalog.problems(), [(1, Cause::BadPrice)]);
}

#[test]
fn the_commerce_protocols_flat_form_is_a_plain_table() {
    let catalog = read(
        "item_id,group_id,title,price,availability,age_restriction,is_eligible_search\n\
         flask-s,flask,Hip Flask,20.00 USD,in_stock,21,true\n\
         stove,,Stove,50.00 USD,in_stock,,false\n",
    );
    assert_eq!(catalog.offers(), ["flask-s: 20.00 USD"]);
    assert_eq!(catalog.gifts[0].ages, Some(AgeRange::years(21, 120)));
}
