//! Each platform's export, with its ids, variants, prices, stock and what it hides.

use giftgenius_catalog::{AgeRange, Currency, Fulfilment, Language};
use giftgenius_feeds::Cause;

use crate::support::{Catalog, Shop, assert_says};

const SHOP: &str = "https://shop.example.com";

#[track_caller]
fn read_as(format: &str, lines: &[&str]) -> Catalog {
    let catalog = Shop::at(SHOP).read(lines.join("\n")).unwrap();
    assert_eq!(catalog.report.feeds[0].format, format);
    catalog
}

fn link(catalog: &Catalog) -> &str {
    catalog.gifts[0].url.as_deref().unwrap().trim_start_matches(SHOP)
}

#[test]
fn wix_adds_surcharges_and_takes_discounts_off() {
    let catalog = read_as(
        "Wix CSV",
        &[
            "handleId,fieldType,name,productImageUrl,collection,price,surcharge,visible,discountMode,discountValue,inventory,productOptionName1,productOptionDescription1",
            "kite,Product,Kite,k~mv2.jpg;l.png,Toys;Outdoors,20.0,,true,PERCENT,10.0,0,Colour,#f00:Red;#00f:Blue;#0f0:Green",
            "kite,Variant,,,,,-2.5,true,,,3,,#f00:Red",
            "kite,Variant,,,,,,true,,,OutOfStock,,#00f:Blue",
            "kite,Variant,,,,,,false,,,InStock,,#0f0:Green",
            "mug,Product,Mug,,,9.0,,true,AMOUNT,2.0,-1,,",
            "jug,Product,Jug,,,9.0,,false,PERCENT,0.0,InStock,,",
        ],
    );
    assert_eq!(
        catalog.shelf(),
        ["kite, Red, 15.75 USD, 3 left", "kite, Blue, 18.00 USD, 0 left", "mug, 7.00 USD, 0 left"]
    );
    assert_eq!(catalog.problems(), [(5, Cause::Unpublished), (7, Cause::Unpublished)]);
    assert_eq!(catalog.gifts[0].images[1], "https://static.wixstatic.com/media/l.png");
    assert_eq!(catalog.gifts[0].variants[0].options, [("Colour".into(), "Red".into())]);
}

#[test]
fn wix_catalog_v3_has_whole_prices_and_rows_of_pictures() {
    let catalog = read_as(
        "Wix CSV",
        &[
            "handle,fieldType,name,visible,media,price,strikethroughPrice,inventory,preOrderEnabled,productOptionName1,productOptionChoices1",
            "tote,PRODUCT,Tote,TRUE,,,,,,Size,S;L",
            "tote,VARIANT,,TRUE,,12,15,IN_STOCK,,Size,S",
            "tote,VARIANT,,TRUE,,14,,0,true,Size,L",
            "mug,PRODUCT,Mug,TRUE,,9,,4,,,",
            "mug,MEDIA,,,m.jpg,,,,,,",
        ],
    );
    assert_eq!(catalog.shelf(), ["tote, S, 12.00 USD", "tote, L, 14.00 USD, in 14 days", "mug, 9.00 USD, 4 left"]);
    assert_eq!(catalog.gifts[1].images, ["https://static.wixstatic.com/media/m.jpg"]);
}

#[test]
fn squarespace_continues_a_product_on_untitled_rows() {
    let catalog = read_as(
        "Squarespace CSV",
        &[
            "Product ID [Non Editable],Variant ID [Non Editable],Product Page,Product URL,Title,Option Name 1,Option Value 1,Price,Sale Price,On Sale,Stock,Categories,Visible,Hosted Image URLs",
            "p1,v1,store,kite,Kite,Size,S,20,5,No,Unlimited,/toys/stunt-kites,Yes,https://a.example/1.jpg https://a.example/2.jpg",
            ",v2,,,,Size,L,30,25,Yes,2,,,",
            "p2,v3,store,mug,Mug,Size,S,9,0,No,1,,No,",
            ",v4,,,,Size,L,11,0,No,1,,,",
        ],
    );
    assert_eq!(catalog.shelf(), ["p1, S, 20.00 USD", "p1, L, 25.00 USD, 2 left"]);
    assert_eq!((link(&catalog), catalog.gifts[0].images.len()), ("/store/p/kite", 2));
    assert_eq!(catalog.gifts[0].category.as_deref(), Some("toys > stunt kites"));
}

#[test]
fn square_groups_variations_by_name_and_adds_up_its_locations() {
    let catalog = read_as(
        "Square item library",
        &[
            "Token,Item Name,Variation Name,Square Online Item Visibility,Price,Online Sale Price,Archived,Enabled Pier,Current Quantity Pier,New Quantity Pier,Enabled Mall,Current Quantity Mall",
            "A,Box Kite,Small,visible,20.00,18.00,N,Y,2,50,Y,3",
            "B,Mug,Regular,visible,9.00,9.00,N,Y,,,Y,",
            "C,Box\u{a0}Kite,Large,visible,30.00,,N,Y,(1),,N,8",
            "D,Mug,Regular,visible,12.00,,N,Y,1,,Y,",
            "E,Jug,Regular,hidden,9.00,,N,Y,1,,Y,",
            "F,Pot,Regular,visible,9.00,,Y,Y,1,,Y,",
            "G,Tip,Regular,visible,variable,,N,Y,,,Y,",
        ],
    );
    let kites = ["A, Small, 18.00 USD, 5 left", "A, Large, 30.00 USD, 0 left"];
    assert_eq!(catalog.shelf(), [kites[0], kites[1], "B, 9.00 USD", "D, 12.00 USD, 1 left"]);
    assert_eq!(catalog.problems(), [(6, Cause::Unpublished), (7, Cause::Unpublished), (8, Cause::MissingPrice)]);
}

#[test]
fn etsy_is_known_by_its_titles() {
    for header in [
        "TITLE,PRICE,CURRENCY_CODE,QUANTITY,TAGS,MATERIALS,SKU",
        "TITRE,PRIX,CODE_DEVISE,QUANTITÉ,TAGS,MATÉRIAUX,RÉFÉRENCE",
    ] {
        let catalog = read_as(
            "Etsy listings",
            &[header, "Kite,20.5,EUR,3,\"stunt_kite,wind\",silk,\"K1,K2\"", "Mug,9,EUR,0,,,", "Total,29.5,,3,,,"],
        );
        assert_eq!(catalog.shelf(), ["Kite, 20.50 EUR, 3 left", "Mug, 9.00 EUR, 0 left"]);
        assert_eq!(catalog.gifts[0].tags, ["stunt kite", "wind", "silk"]);
    }
}

#[test]
fn ebay_sells_a_listings_variations_and_no_bid() {
    let catalog = read_as(
        "eBay listings",
        &[
            "Item number,Title,Variation details,Available quantity,Format,Currency,Start price,Auction Buy It Now price,Current price,Listing site",
            "21,Kite,Size=S;L|Colour=Red,4,FIXED_PRICE,GBP,20.0,,20.0,UK",
            "21,Kite,Size=S|Colour=Red,0,FIXED_PRICE,GBP,20.0,,,UK",
            "21,Kite,Size=L|Colour=Red,4,FIXED_PRICE,GBP,26.0,,,UK",
            "22,Mug,,1,AUCTION,GBP,1.0,12.0,3.0,UK",
            "23,Jug,,1,AUCTION,GBP,1.0,,3.0,UK",
        ],
    );
    assert_eq!(
        catalog.shelf(),
        ["21, S / Red, 20.00 GBP, 0 left", "21, L / Red, 26.00 GBP, 4 left", "22, 12.00 GBP, 1 left"]
    );
    assert_eq!((link(&catalog), catalog.problems()), ("https://www.ebay.co.uk/itm/21", vec![(6, Cause::MissingPrice)]));
}

#[test]
fn ebays_file_for_upload_names_its_currency_in_a_header() {
    let catalog = read_as(
        "eBay listings",
        &[
            "*Action(SiteID=UK|Currency=GBP),CustomLabel,*Title,*Quantity,*StartPrice,Relationship,RelationshipDetails,C:Age",
            "Add,kite,Kite,,,,Size=S;L,8+",
            ",kite-s,,2,20,Variation,Size=S,",
        ],
    );
    assert_eq!(
        (catalog.shelf(), catalog.gifts[0].ages),
        (vec!["kite, S, 20.00 GBP, 2 left".into()], Some(AgeRange::years(8, 120)))
    );
}

#[test]
fn amazon_has_no_count_for_what_it_ships_itself() {
    let catalog = read_as(
        "Amazon listings report",
        &[
            "item-name\tseller-sku\tprice\tquantity\tasin1\tproduct-id\tstatus",
            "\"Big\" Kite\tK-1\t20\t\tB01\t555\tActive",
            "Kite 12\"\tK-2\t22\t0\tB01\t555\tActive",
            "Mug\tM-1\t9\t4\tB02\t556\tIncomplete",
        ],
    );
    assert_eq!(catalog.shelf(), ["K-1, 20.00 USD", "K-2, 22.00 USD, 0 left"]);
    assert_eq!(
        (link(&catalog), catalog.gifts[0].title(Language::EN)),
        ("https://www.amazon.com/dp/B01", "\"Big\" Kite")
    );
    assert_says(&catalog.report.warnings[0], "no quantities for 1 products");
}

#[test]
fn magento_gathers_children_and_store_views() {
    let catalog = read_as(
        "Magento CSV",
        &[
            "sku,store_view_code,product_type,categories,name,product_online,visibility,price,special_price,special_price_to_date,created_at,url_key,base_image,qty,is_in_stock,manage_stock,use_config_manage_stock,configurable_variations",
            "k-s,,simple,,Kite-S,1,Not Visible Individually,20.000000,15.000000,4/5/2099,\"4/25/20, 4:46 PM\",,,3.0000,1,1,1,",
            "kite,,configurable,\"Root/Toys/Kites,Root/Sale\",Kite,1,Catalog,,,,,big-kite,/k/i/kite.jpg,0,1,1,1,\"sku=k-s,size=S, short|sku=k-l,size=L\"",
            "kite,uk,configurable,,Змій,,,,,,,,,,,,,",
            "k-l,,simple,,Kite-L,1,Not Visible Individually,30,,,,,,5,0,1,1,",
            "mug,,simple,,Mug,1,Catalog,9,,,,,,0,0,0,0,",
            "jug,,simple,,Jug,2,Catalog,9,,,,,,1,1,1,1,",
            "lid,,simple,,Lid,1,Not Visible Individually,2,,,,,,1,1,1,1,",
        ],
    );
    assert_eq!(catalog.shelf()[1..], ["kite, L, 30.00 USD, 0 left", "mug, 9.00 USD"]);
    assert_eq!(catalog.problems(), [(7, Cause::Unpublished), (8, Cause::OrphanVariant)]);
    let kite = &catalog.gifts[0];
    assert_eq!(catalog.shelf()[0], "kite, S, short, 15.00 USD, 3 left");
    assert_eq!(kite.variants[0].sale.as_ref().unwrap().ends.unwrap().to_string(), "2099-04-06T00:00:00Z");
    assert_eq!((kite.title(Language::UK), kite.category.as_deref()), ("Змій", Some("Toys > Kites")));
    assert_eq!(
        (link(&catalog), &*kite.images[0]),
        ("/big-kite.html", &*format!("{SHOP}/media/catalog/product/k/i/kite.jpg"))
    );
}

#[test]
fn a_magento_bundle_costs_at_least_its_required_parts() {
    let catalog = read_as(
        "Magento CSV",
        &[
            "sku,product_type,name,product_online,price,special_price,qty,bundle_price_type,bundle_values",
            "set,bundle,Set,1,40,80,0,fixed,\"name=Cup,required=1,price=15|name=Cup,required=1,price=10|name=Box,required=0,price=3\"",
            "mix,bundle,Mix,1,40,,0,dynamic,",
        ],
    );
    assert_eq!((catalog.shelf(), catalog.problems()), (vec!["set, 40.00 USD".into()], vec![(3, Cause::MissingPrice)]));
    assert_eq!(catalog.offers(), ["set: 50.00 USD"]);
}

#[test]
fn prestashop_takes_its_discounts_off_the_price_with_tax() {
    let catalog = read_as(
        "PrestaShop CSV",
        &[
            "ID;Actif (0/1);Nom*;Catégories (x,y,z...);Prix HT;Prix TTC;Montant de la remise;Pourcentage de réduction;Réduction à (AAAA-MM-JJ);Quantité;Visibilité;Prix unitaire",
            "1;1;Cerf-volant;Accueil,Jouets;20;24;4;50;;3;both;99",
            "2;1;Tasse;;10;12;;12,5;;0;;",
            "3;1;Pot;;10;12;;50;2020-01-01;1;;",
            "4;0;Vase;;10;12;;;;1;;",
            "5;1;Lampe;;10;12;;;;1;none;",
        ],
    );
    assert_eq!(catalog.shelf(), ["1, 20.00 USD, 3 left", "2, 10.50 USD, 0 left", "3, 12.00 USD, 1 left"]);
    assert_eq!(link(&catalog), "/index.php?controller=product&id_product=1");
}

#[test]
fn prestashops_own_export_has_a_status_that_is_no_visibility() {
    let header =
        "Product ID;Image;Name;Reference;Category;Price (tax excl.);Price (tax incl.);Quantity;Status;Position";
    let catalog = read_as("PrestaShop CSV", &[header, "1;;Kite;K;Toys;20.000000;24;3;0;", "2;;Mug;M;Home;10;12;0;1;"]);
    assert_eq!(catalog.shelf(), ["1, 24.00 USD, 3 left", "2, 12.00 USD, 0 left"]);
}

#[test]
fn a_prestashop_price_without_tax_needs_the_shops_word() {
    let feed = "ID;Active (0/1);Name *;Price tax excluded;Tax rules ID\n1;1;Kite;20;1\n";
    let in_euros = |maps: &[&str]| {
        let mut shop = Shop::mapping(maps);
        shop.options.currency = Some(Currency::EUR);
        shop.read(feed)
    };
    assert_says(&in_euros(&[]).unwrap_err(), "only prices without tax");
    assert_eq!(in_euros(&["price=Price tax excluded"]).unwrap().shelf(), ["1, 20.00 EUR"]);
}

#[test]
fn a_shopware_variant_inherits_what_it_leaves_blank() {
    let sixth = read_as(
        "Shopware CSV",
        &[
            "id;parent_id;product_number;active;stock;name;price_net;price_gross",
            "b;a;K.1;;2;;;",
            "a;;K;1;0;Kite;20;23.8",
            "c;a;K.2;;0;;30;35.7",
            "d;;M;1;5;Mug;10;11.9",
            "e;;J;0;5;Jug;10;11.9",
        ],
    );
    assert_eq!(sixth.shelf(), ["a, K.1, 23.80 USD, 2 left", "a, K.2, 35.70 USD, 0 left", "d, 11.90 USD, 5 left"]);
    assert_eq!(link(&sixth), "/detail/a");
    let fifth = read_as(
        "Shopware CSV",
        &[
            "ordernumber;mainnumber;name;price_EK;price_H;active;instock;laststock;configuratorOptions",
            "K;K;Kite;23.8;15;1;0;1;Size:S",
            "K.1;K;Kite;35.7;20;1;0;0;Size:L",
            "M;M;Mug;9;5;;4;1;",
        ],
    );
    assert_eq!(fifth.shelf(), ["K, S, 23.80 USD, 0 left", "K, L, 35.70 USD, in 14 days"]);
}

#[test]
fn bigcommerce_gives_variants_their_products_price_and_stock() {
    let catalog = read_as(
        "BigCommerce CSV",
        &[
            "Item,ID,Name,Type,SKU,Options,Inventory Tracking,Current Stock,Price,Sale Price,Product URL,Is Visible,Internal Image URL (Export)",
            "Product,1,Kite,physical,K,,variant,0,20,18,/kite/,TRUE,",
            "Variant,2,,,K-S,Type=Rectangle|Name=Size|Value=SType=Swatch|Name=Colour|Value=Red[#f00],,3,,,,,",
            "Variant,3,,,K-L,Type=Rectangle|Name=Size|Value=L,,0,30,0.00,,,",
            "Image,9,,,,,,,,,,,https://a.example/k.jpg",
            "Product,2,Atlas,digital,A,,none,0,9,0.00,,TRUE,",
            "Product,3,Jug,physical,J,,none,0,9,0.00,,FALSE,",
        ],
    );
    assert_eq!(catalog.shelf(), ["1, S / Red, 18.00 USD, 3 left", "1, L, 30.00 USD, 0 left", "2, 9.00 USD"]);
    assert_eq!(
        (link(&catalog), catalog.gifts[0].images.len(), catalog.gifts[1].fulfilment),
        ("/kite/", 1, Fulfilment::Digital)
    );
}

#[test]
fn bigcommerces_rules_change_a_variants_price() {
    let catalog = read_as(
        "BigCommerce CSV",
        &[
            "Item Type,Product ID,Product Name,Product Code/SKU,Price,Sale Price,Allow Purchases?,Product Visible?,Track Inventory,Current Stock Level",
            "Product,1,Kite,K,20.00,0.00,Y,Y,by product,6",
            "  SKU,7,\"[RB]Size=S,[CS]Colour=Red:#f00\",K-S,,,,,,0",
            "  SKU,8,\"[RB]Size=M,[CS]Colour=Red:#f00\",K-M,,,,,,0",
            "  SKU,9,\"[RB]Size=L,[CS]Colour=Red:#f00\",K-L,,,,,,0",
            "  Rule,4,,K-S,[FIXED]15.00,,Y,Y,,",
            "  Rule,5,[RB]Size=M,,[ADD]10%,,Y,Y,,",
            "  Rule,6,,K-L,,,N,Y,,",
        ],
    );
    assert_eq!(catalog.shelf(), ["1, S / Red, 15.00 USD, 6 left", "1, M / Red, 22.00 USD, 6 left"]);
}

#[test]
fn prom_reads_its_signs_discounts_and_characteristics() {
    let characteristic = "Название_Характеристики,Измерение_Характеристики,Значение_Характеристики";
    let catalog = read_as(
        "Prom.ua table",
        &[
            &format!(
                "Название_позиции,Цена,Валюта,Наличие,Количество,Уникальный_идентификатор,Скидка,Cрок действия скидки до,ID_группы_разновидностей,{characteristic},{characteristic}"
            ),
            "Змей,400,UAH,+,,1,50,,9,Возраст,лет,от 6,Длина,см,90",
            "Змей,500,UAH,7,0,2,10%,01.02.2020,9,Возраст,лет,от 6,Длина,см,120",
            "Чашка,90,UAH,&,5,3",
            "Кувшин,90,UAH,!,2,4,\"12,5%\"",
        ],
    );
    let kites = ["9, 90 см, 350.00 UAH", "9, 120 см, 500.00 UAH, in 7 days"];
    assert_eq!(catalog.shelf(), [kites[0], kites[1], "3, 90.00 UAH, 0 left", "4, 78.75 UAH, 2 left"]);
    assert_eq!((catalog.gifts[0].ages, catalog.problems()), (Some(AgeRange::years(6, 120)), vec![]));
}

#[test]
fn horoshop_groups_modifications_under_their_parent() {
    let catalog = read_as(
        "Horoshop table",
        &[
            "Артикул;Родительский артикул;Название (UA);Название (RU);Раздел;Цена;Валюта;Отображать;Наявність;Количество;Цвет",
            "K1;K1;Змій;Змей;Іграшки/Змії;400;UAH;Так;В наявності;0;Синій",
            "K2;K1;Змій;Змей;Іграшки/Змії;450;UAH;Так;Не в наявності;0;Білий",
            "M1;M1;Чашка;Чашка;Посуд;90;UAH;Да;В наявності;4;Білий",
            "J1;J1;Глечик;Кувшин;Посуд;90;UAH;;В наявності;4;",
        ],
    );
    assert_eq!(catalog.shelf(), ["K1, Синій, 400.00 UAH", "K1, Білий, 450.00 UAH, 0 left", "M1, 90.00 UAH, 4 left"]);
    assert_eq!(
        (catalog.gifts[0].title(Language::UK), catalog.gifts[0].category.as_deref()),
        ("Змій", Some("Іграшки > Змії"))
    );
}

#[test]
fn a_row_of_totals_does_not_turn_magentos_stock_flags_into_counts() {
    let lines =
        ["sku,product_online,name,price,qty,is_in_stock", "mug,1,Mug,9,5,0", "jug,1,Jug,9,4,1", "Total,2,,18,9,2"];
    assert_eq!(read_as("Magento CSV", &lines).shelf(), ["mug, 9.00 USD, 0 left", "jug, 9.00 USD, 4 left"]);
}
