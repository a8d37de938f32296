//! The habits of shop platforms that the samples do not show.

use giftgenius_catalog::{AgeRange, Cause, Fulfilment, Gender, Language};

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

#[test]
fn a_full_woocommerce_export_is_read_in_any_language() {
    let header = "ID,Tyyppi,Tuotetunnus,Nimi,Julkaistu,Esillä?,Näkyvyys,Lyhyt kuvaus,Kuvaus,Ale alkaa,Ale päättyy,\
        Verotus,Veroluokka,Varastossa?,Varasto,Vähissä,Jälkitoimitus?,Yksittäin?,Paino (kg),Pituus (cm),Leveys (cm),\
        Korkeus (cm),Arviot?,Huomautus,Alehinta,Normaali hinta,Osastot,Avainsanat,Toimitusluokka,Kuvat,Latausraja,\
        Voimassa,Ylätaso,Ryhmä,Lisämyynti,Ristiinmyynti,Ulkoinen URL,Painike,Sijainti";
    let row = |cells: &[(usize, &'static str)]| {
        let mut row = [""; 39];
        for &(place, cell) in cells {
            row[place] = cell;
        }
        row.join(",")
    };
    let parent = row(&[(0, "1"), (1, "variable"), (3, "Muki"), (4, "1"), (26, "Keittiö")]);
    let variation = row(&[
        (0, "2"),
        (1, "variation"),
        (3, "Muki - Sininen"),
        (10, "2020-01-31"),
        (13, "1"),
        (14, "4"),
        (24, "8"),
        (25, "10"),
        (32, "id:1"),
    ]);
    let catalog = read(format!("{header}\n{parent}\n{variation}\n"));
    assert_eq!(catalog.offers(), ["2: 10.00 USD, 4 left"]);
    let (gift, variant) = (&catalog.gifts[0], &catalog.gifts[0].variants[0]);
    assert_eq!((gift.title(Language::En), gift.category.as_deref()), ("Muki", Some("Keittiö")));
    assert_eq!(variant.option_values(), "Sininen");
    assert_eq!(variant.sale.as_ref().unwrap().ends.unwrap().to_string(), "2020-02-01T00:00:00Z");
}

#[test]
fn woocommerce_escapes_its_tags_and_has_a_category_for_none() {
    let catalog =
        read("ID,Type,Name,Regular price,Categories,Tags\n1,simple,Mug,9,Uncategorized,\"Tea &amp; cake, blue\"\n");
    assert_eq!(catalog.gifts[0].category, None);
    assert_eq!(catalog.gifts[0].tags, ["Tea & cake", "blue"]);
}

#[test]
fn shopify_keeps_metafields_and_an_export_apps_variant_ids() {
    let catalog = read(
        "Handle,Title,Variant ID,Variant Price,Age group (product.metafields.shopify.age-group),\
         Target gender (product.metafields.shopify.target-gender)\n\
         cap,Cap,9001,10.00,kids; teens,female\n",
    );
    assert_eq!(catalog.offers(), ["9001: 10.00 USD"]);
    assert_eq!((catalog.gifts[0].ages, catalog.gifts[0].gender), (Some(AgeRange::years(5, 19)), Some(Gender::Female)));
}

#[test]
fn shopifys_form_for_themes_counts_in_hundredths() {
    let catalog = read(r#"[{"handle":"mug","title":"Mug","price_min":1999,"variants":[{"id":7,"price":1999}]}]"#);
    assert_eq!(catalog.offers(), ["7: 19.99 USD"]);
}

#[test]
fn a_group_of_zero_is_no_group() {
    let table = read("id,parent_id,title,price\n1,0,Mug,10\n2,0,Jug,12\n");
    let yml = read(
        "<yml_catalog><offer id=\"1\" group_id=\"0\"><name>Mug</name><price>10</price></offer>\
         <offer id=\"2\" group_id=\"0\"><name>Jug</name><price>12</price></offer></yml_catalog>",
    );
    assert_eq!((table.gifts.len(), yml.gifts.len()), (2, 2));
}

#[test]
fn a_sale_price_that_is_turned_off_is_not_paid() {
    let catalog = read("SKU,Title,Price,Sale Price,On Sale,Stock\n1,Mug,10,8,No,Unlimited\n2,Jug,10,8,Yes,3 pcs\n");
    assert_eq!(catalog.offers(), ["1: 10.00 USD", "2: 10.00 USD, 3 left"]);
    assert!(catalog.gifts[0].variants[0].sale.is_none() && catalog.gifts[1].variants[0].sale.is_some());
}

#[test]
fn yml_may_name_its_one_currency_once_and_languages_in_attributes() {
    let catalog = read(
        "<yml_catalog><currencies><currency id=\"UAH\" rate=\"1\"/></currencies><offer id=\"1\" available=\"склад\">\
         <name lang=\"ru\">Кубики</name><name lang=\"ua\">Кубики дерев'яні</name><price>90</price>\
         <param name=\"Мінімальний вік\" unit=\"років\">3</param></offer></yml_catalog>",
    );
    assert_eq!(catalog.offers(), ["1: 90.00 UAH"]);
    assert_eq!(catalog.gifts[0].title(Language::Uk), "Кубики дерев'яні");
    assert_eq!(catalog.gifts[0].ages, Some(AgeRange::years(3, 120)));
}

#[test]
fn atoms_link_to_itself_is_not_the_products() {
    let catalog = read(
        "<feed><entry><g:id>1</g:id><title>Mug</title><link rel=\"self\" href=\"https://shop.example.com/feed\"/>\
         <link href=\"https://shop.example.com/mug\"/><g:price>10 USD</g:price></entry></feed>",
    );
    assert_eq!(catalog.gifts[0].url.as_deref(), Some("https://shop.example.com/mug"));
}

#[test]
fn json_may_list_categories_and_pictures_as_objects() {
    let catalog = read(
        r#"[{"id":1,"name":"Mug","price":"9","categories":[{"id":4,"name":"Kitchen"}],
        "images":[{"name":"front","src":"https://shop.example.com/1.jpg"}]}]"#,
    );
    assert_eq!(catalog.gifts[0].category.as_deref(), Some("Kitchen"));
    assert_eq!(catalog.gifts[0].images, ["https://shop.example.com/1.jpg"]);
}

#[test]
fn a_product_is_not_named_after_its_first_variant() {
    let catalog = read(
        "id,item_group_id,title,color,price\n\
         1,tee,Tee - Red / S,Red,10\n\
         2,tee,Tee - Blue / S,Blue,10\n\
         3,cap,Cap - Red Sox,Red,10\n\
         4,cap,Cap - Red Sox,Blue,10\n",
    );
    assert_eq!((catalog.gifts[0].title(Language::En), catalog.gifts[1].title(Language::En)), ("Tee", "Cap - Red Sox"));
}

#[test]
fn a_pasted_language_menu_is_no_description() {
    let menu =
        format!("translator Afrikaans {}Yiddish Double-click Select to translate", "Basque - euskara ".repeat(60));
    let catalog =
        read(format!("id,title,price,description\n1,Bag,10,{menu} {menu} Has wheels.\n2,Book,10,Afrikaans to Zulu.\n"));
    assert_eq!(catalog.gifts[0].description(Language::En), "Has wheels.");
    assert_eq!(catalog.gifts[1].description(Language::En), "Afrikaans to Zulu.");
}

#[test]
fn woocommerce_survives_a_script_and_a_row_of_totals() {
    let catalog = read("ID,Type,Name,In stock?,Regular price\n7.0,simple,Mug,1,9\n8.0,simple,Jug,1,9\nTotal,,,2,18\n");
    assert_eq!(catalog.offers(), ["7: 9.00 USD", "8: 9.00 USD"]);
    assert_eq!(catalog.problems(), [(4, Cause::MissingTitle)]);
}

#[test]
fn a_feed_may_list_a_product_beside_its_variants() {
    let catalog = read("id,item_group_id,title,price\n5,,Tee,10\n6,5,Tee - Red,12\n");
    assert_eq!((catalog.gifts.len(), catalog.gifts[0].title(Language::En)), (1, "Tee"));
    assert_eq!(catalog.offers(), ["5: 10.00 USD", "6: 12.00 USD"]);
}

#[test]
fn adult_goods_may_be_marked_by_their_age() {
    let catalog = read("id,title,price,adult\n1,Dice,10,18+\n2,Mug,10,no\n");
    assert_eq!((catalog.gifts[0].adult, catalog.gifts[1].adult), (true, false));
}
