//! The habits of shop platforms that the samples do not show.

use giftgenius_catalog::{AgeRange, Fulfilment, Gender, IdOwner, Language};
use giftgenius_feeds::Cause;

use crate::support::{Shop, assert_says, file, path_of, read, refusal};

const UNCOUNTED: &str = "Handle,Title,Option1 Name,Option1 Value,Variant Inventory Tracker,Variant Inventory Policy,Variant Price\n\
    tee,Tee,Size,S,shopify,deny,10\ntee,,,M,shopify,deny,10\ntee,,,L,shopify,continue,10\n\
    mug,Mug,Title,Default Title,shopify,deny,8\n";

#[test]
fn shopify_without_a_quantity_column_is_in_stock_and_says_so() {
    let catalog = read(UNCOUNTED);
    assert_eq!(catalog.shelf(), ["tee, S, 10.00 USD", "tee, M, 10.00 USD", "tee, L, 10.00 USD", "mug, 8.00 USD"]);
    assert_says(
        &catalog.report.warnings[0],
        "no quantities for 2 products, so they count as in stock; export Products > Inventory",
    );
}

#[test]
fn shopifys_inventory_export_adds_up_its_locations_in_either_form_and_order() {
    let by_rows = "Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,Location,Available (not editable),On hand (current)\n\
        tee,Tee,Size,S,,,,Shop,2,9\ntee,Tee,Size,S,,,,Depot,3,9\ntee,Tee,Size,M,,,,Shop,not stocked,not stocked\n\
        tee,Tee,Size,L,,,,Shop,0,0\nmug,Mug,Title,Default Title,,,,Shop,1,1\n";
    let by_columns = "Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,Shop,Depot\n\
        tee,Tee,Size,S,,,,2,3\ntee,Tee,Size,M,,,,not stocked,0\ntee,Tee,Size,L,,,,0,0\nmug,Mug,Title,Default Title,,,,1,\n";
    let (products, inventories) = (file(UNCOUNTED), [file(by_rows), file(by_columns)]);
    for feeds in [[&products, &inventories[0]], [&inventories[1], &products]] {
        let catalog = Shop::default().import(&feeds.map(path_of)).unwrap();
        let shelf =
            ["tee, S, 10.00 USD, 5 left", "tee, M, 10.00 USD, 0 left", "tee, L, 10.00 USD", "mug, 8.00 USD, 1 left"];
        assert_eq!(catalog.shelf(), shelf);
        assert_eq!((catalog.report.products, catalog.report.warnings.len()), (2, 0));
    }
    assert_says(&refusal(by_rows), "name the products' export too");
}

#[test]
fn a_shopify_variant_without_a_price_is_reported_and_a_picture_is_none() {
    let catalog = read(
        "Handle,Title,Option1 Value,Variant Price,Image Src\ntee,Tee,S,9,\ntee,,M,,\ntee,,,,https://a.example/1.jpg\n",
    );
    assert_eq!((catalog.report.variants, catalog.problems()), (2, vec![(3, Cause::MissingPrice)]));
}

#[test]
fn a_map_adds_to_the_reader_that_was_recognised() {
    let feed = "Handle,Title,Option1 Value,Variant Price,Trade price,For ages\ntee,Tee,S,10,7,8+\ntee,,M,11,8,\n";
    let catalog = Shop::mapping(&["ages=For ages", "price=Trade price"]).read(feed).unwrap();
    assert_eq!(catalog.shelf(), ["tee, S, 7.00 USD", "tee, M, 8.00 USD"]);
    assert_eq!((catalog.report.feeds[0].format, catalog.gifts[0].ages), ("Shopify CSV", Some(AgeRange::years(8, 120))));
    assert_says(&Shop::mapping(&["ages=Years"]).read(feed).unwrap_err(), "--map names the column \"Years\"");
}

#[test]
fn woocommerce_shares_its_parents_stock_and_limit_and_reports_an_orphan() {
    let catalog = read(
        "ID,Type,SKU,Name,In stock?,Stock,Backorders allowed?,Sold individually?,Regular price,Parent\n\
         2,variation,,Sock - Red,1,parent,0,0,5,S\n3,variation,,Sock - Blue,1,9,0,0,5,S\n1,variable,S,Sock,1,4,0,0,,\n\
         4,variable,V,Vase,1,,0,1,,\n5,variation,,Vase - Tall,1,7,0,0,30,V\n\
         6,simple,,Lamp,1,0,notify,0,40,\n7,variation,,Cap - Red,1,,0,0,9,id:99\n",
    );
    let socks = ["1, Red, 5.00 USD, 4 left", "1, Blue, 5.00 USD, 9 left"];
    assert_eq!(catalog.shelf(), [socks[0], socks[1], "4, Tall, 30.00 USD, 1 left", "6, 40.00 USD, in 14 days"]);
    assert_eq!(catalog.problems(), [(8, Cause::OrphanVariant)]);
}

#[test]
fn woocommerce_attributes_say_whom_it_is_for_in_any_language() {
    for (names, values) in [
        ("Attribute # name", "Attribute # value(s)"),
        ("Attribut # Name", "Attribut # Wert(e)"),
        ("Nazwa atrybutu #", "Wartości atrybutu #"),
        ("Назва # атрибуту", "# значення атрибуту"),
    ] {
        let attributes = ["1", "2"].map(|number| format!("{names},{values}").replace('#', number)).join(",");
        let catalog = read(format!("ID,Type,Name,Regular price,{attributes}\n1,simple,Kite,9,Age,6+,Gender,Girls\n"));
        assert_eq!(
            (catalog.gifts[0].ages, catalog.gifts[0].gender),
            (Some(AgeRange::years(6, 120)), Some(Gender::Female))
        );
    }
}

#[test]
fn woocommerce_translations_are_one_product() {
    let catalog = read(
        "ID,Type,Name,Regular price,Parent,Language,Translation group\n\
         1,variable,Kite,,,en,a\n2,variation,Kite - Red,9,id:1,en,b\n\
         3,variable,Змій,,,uk,a\n4,variation,Змій - Червоний,9,id:3,uk,b\n5,simple,Mug,7,,en,\n6,simple,Jug,8,,en,\n",
    );
    assert_eq!(catalog.shelf(), ["1, Red, 9.00 USD", "5, 7.00 USD", "6, 8.00 USD"]);
    assert_eq!((catalog.gifts[0].title(Language::EN), catalog.gifts[0].title(Language::UK)), ("Kite", "Змій"));
}

#[test]
fn only_a_platforms_own_id_or_the_shops_is_for_a_cart() {
    let owner = |feed: &str| read(feed).gifts[0].variants[0].cart_number().map(|(owner, _)| owner);
    let woocommerce = |rows: &str| {
        owner(&format!("ID,Type,SKU,Name,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)\n{rows}\n"))
    };
    assert_eq!(owner("id,title,price\n7,Mug,9\n"), Some(IdOwner::Shop));
    assert_eq!(owner("Handle,Title,Variant ID,Variant Price\nmug,Mug,7,9\n"), Some(IdOwner::Shopify));
    assert_eq!(woocommerce("1,variable,,Mug,,,,\n7,variation,,Mug,9,id:1,Size,S"), Some(IdOwner::WooCommerce));
    for feed in [
        "sku,title,price\n7,Mug,9\n",
        "Handle,Title,Variant Price\n1984,Novel,9\n",
        "id,title,link,price,availability\n7,Mug,https://a.example/7,9,in stock\n",
        "<rss><item><g:id>7</g:id><title>Mug</title><g:price>9 USD</g:price></item></rss>",
    ] {
        assert_eq!(owner(feed), None, "{feed}");
    }
    for rows in [",simple,7,Mug,9,,,", "7,external,,Mug,9,,,", "1,variable,,Mug,,,,\n7,variation,,Mug,9,id:1,Size,"] {
        assert_eq!(woocommerce(rows), None, "{rows}");
    }
}

#[test]
fn googles_dates_delay_and_end_an_offer() {
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24 * 3 - 1);
    let catalog = read(format!(
        "id,title,price,availability,availability_date,expiration_date\n\
         a,Kite,9,preorder,{soon},\nb,Mug,9,in stock,,2020-01-01T13:00-0800\nc,Jug,9,in stock,,2099-01-01\n"
    ));
    assert_eq!(catalog.shelf(), ["a, 9.00 USD, in 3 days", "c, 9.00 USD"]);
    assert_eq!(catalog.problems(), [(3, Cause::Unpublished)]);
    assert_eq!(catalog.gifts[1].next_change(soon).unwrap().to_string(), "2099-01-01T00:00:00Z");
}

#[test]
fn googles_structured_texts_are_the_title_and_the_description() {
    let parts = |text| format!("<g:content>{text}</g:content><g:digital_source_type>default</g:digital_source_type>");
    let xml = format!(
        "<rss><item><g:id>1</g:id><g:structured_title>{}</g:structured_title><g:price>9 USD</g:price>\
         <g:structured_description>{}</g:structured_description></item></rss>",
        parts("Kite: Red"),
        parts("It flies")
    );
    let table = "id\tstructured_title\tstructured_description\tprice\n1\ttrained_algorithmic_media:\"Kite: Red\"\t:It flies\t9\n";
    for gift in [read(xml), read(table)].iter().map(|catalog| &catalog.gifts[0]) {
        assert_eq!((gift.title(Language::EN), gift.description(Language::EN)), ("Kite: Red", "It flies"));
    }
}

#[test]
fn the_commerce_protocol_names_groups_downloads_and_what_it_does_not_know() {
    let catalog = read(
        "item_id,group_id,item_group_title,title,price,availability,is_digital,variant_dict\n\
         a,atlas,Atlas,PDF,9 USD,unknown,true,\"{\"\"form\"\":\"\"PDF\"\"}\"\n",
    );
    assert_eq!(catalog.shelf(), ["atlas, PDF, 9.00 USD, 0 left"]);
    assert_eq!((catalog.gifts[0].title(Language::EN), catalog.gifts[0].fulfilment), ("Atlas", Fulfilment::Digital));
}

#[test]
fn a_yml_parameter_in_two_languages_is_read_once() {
    let catalog = read(
        "<yml_catalog><offer id=\"1\" group_id=\"5\"><name>Змій</name><price>9</price>\
         <param name=\"Вік\"><value lang=\"ru\">От 6 лет</value><value lang=\"uk\">Від 6 років</value></param>\
         <param name=\"Колір\"><value lang=\"ru\">Синий</value><value lang=\"uk\">Синій</value></param></offer></yml_catalog>",
    );
    assert_eq!(
        (catalog.shelf(), catalog.gifts[0].ages),
        (vec!["5, Синій, 9.00 USD".to_owned()], Some(AgeRange::years(6, 120)))
    );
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
    assert_eq!((catalog.gifts[0].title(Language::EN), catalog.gifts[0].fulfilment), ("Atlas", Fulfilment::Physical));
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
fn proms_sheet_has_a_title_in_each_language() {
    let catalog = read(
        "Код_товару,Назва_позиції,Назва_позиції_укр,Ціна,Валюта,Наявність,\
         Унікальний_ідентифікатор,Ідентифікатор_товару\n\
         A,Кружка,Кухоль,120,UAH,!,501,\n\
         B,Кувшин,Глечик,300,UAH,-,502,\n",
    );
    assert_eq!(catalog.offers(), ["501: 120.00 UAH", "502: 300.00 UAH, 0 left"]);
    assert_eq!(catalog.gifts[0].title(Language::UK), "Кухоль");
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
    assert_eq!(catalog.gifts[0].description(Language::EN), "Stoneware");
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
    assert_eq!((gift.title(Language::EN), gift.category.as_deref()), ("Muki", Some("Keittiö")));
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
    assert_eq!(catalog.gifts[0].title(Language::UK), "Кубики дерев'яні");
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
    assert_eq!((catalog.gifts[0].title(Language::EN), catalog.gifts[1].title(Language::EN)), ("Tee", "Cap - Red Sox"));
}

#[test]
fn googles_category_is_read_from_its_number_and_kept_beside_the_shops_own() {
    let catalog = read(
        "id,title,price,product_type,google_product_category\n1,Red,10,Cellar,421\n2,Red,10,,421\n3,Red,10,421,\n",
    );
    let paths: Vec<_> =
        catalog.gifts.iter().map(|gift| (gift.category.as_deref(), gift.standard_category.as_deref())).collect();
    let wine = Some("Food, Beverages & Tobacco > Beverages > Alcoholic Beverages > Wine");
    assert_eq!(paths, [(Some("Cellar"), wine), (wine, None), (None, None)]);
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
    assert_eq!((catalog.gifts.len(), catalog.gifts[0].title(Language::EN)), (1, "Tee"));
    assert_eq!(catalog.offers(), ["5: 10.00 USD", "6: 12.00 USD"]);
}

#[test]
fn adult_goods_may_be_marked_by_their_age() {
    let catalog = read("id,title,price,adult\n1,Dice,10,18+\n2,Mug,10,no\n");
    assert_eq!((catalog.gifts[0].adult, catalog.gifts[1].adult), (true, false));
}
