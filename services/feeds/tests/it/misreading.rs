//! Tables that a plain reading would get wrong are read rightly, or refused.

use giftgenius_catalog::Language;
use giftgenius_feeds::Cause;

use crate::support::{Shop, assert_says, read, refusal};

#[test]
fn an_unknown_export_is_refused_with_what_was_seen() {
    for (feed, seen) in [
        ("code,name,price,Choice size\nK,Kite,20,S\nK2,,30,L\n", "line 3: 1 of 2 rows have a price but no title"),
        ("code,name,price\nK,Kite,20\n,,30\n,,35\n,,40\n", "3 of 4 rows have a price but no title"),
        ("code,Line,name,price\nK,Parent,Kite,20\nK2,Child,Large,5\n", "\"Line\" seems to hold types of rows"),
        ("code,name,price,Units at depot (qty)\nK,Kite,20,4\nM,Mug,9,0\n", "--map \"stock=Units at depot (qty)\""),
        ("code,name,price,State\nK,Kite,20,In stock\nM,Mug,9,Sold out\n", "such as \"Sold out\""),
        ("code,name,price,Show in web shop\nK,Kite,20,Y\nM,Mug,9,N\n", "--map \"published=Show in web shop\""),
        ("code,name,price,Hide from shop\nK,Kite,20,0\nM,Mug,9,1\n", "--map \"hidden=Hide from shop\""),
        ("code,name,price,Stage\nK,Kite,20,Live\nM,Mug,9,Draft\n", "\"Stage\" seems to hold visibility"),
    ] {
        assert_says(&refusal(feed), seen);
    }
}

#[test]
fn a_doubtful_column_can_be_named_or_ignored() {
    let feed = "code,name,price,Depot qty\nM,Mug,9,0\n";
    assert_eq!(Shop::mapping(&["stock=Depot qty"]).read(feed).unwrap().shelf(), ["M, 9.00 USD, 0 left"]);
    let ignoring = Shop::mapping(&["ignore=Depot qty"]).read(feed).unwrap();
    assert_eq!((ignoring.shelf(), ignoring.report.warnings), (vec!["M, 9.00 USD".into()], vec![]));
}

#[test]
fn columns_that_only_look_like_stock_and_one_missing_title_stop_nothing() {
    let catalog =
        read("code,name,price,Qty per box,Sold quantity,Dishwasher safe,Depot qty\nM,Mug,9,0,0,no,3\nJ,,9,6,1,yes,2\n");
    assert_eq!(catalog.problems(), [(3, Cause::MissingTitle)]);
}

#[test]
fn a_quote_in_a_tab_separated_file_may_be_only_a_character() {
    let catalog = read(
        "id\ttitle\tprice\tdescription\n1\t\"Best kite\t20\t\"It flies\n2\tTray 12\"\t9\t\n\
         3\t\"Hi\" mug\t9\t\"One\nand \"\"two\"\"\"\n4\t\"A\ttab\"\t9\t\"Last\"\n",
    );
    let texts: Vec<_> =
        catalog.gifts.iter().map(|gift| (gift.title(Language::EN), gift.description(Language::EN))).collect();
    assert_eq!(texts[..3], [("\"Best kite", "\"It flies"), ("Tray 12\"", ""), ("\"Hi\" mug", "One\nand \"two\"")]);
    assert_eq!(texts[3..], [("A tab", "Last")]);
}

#[test]
fn a_comma_separates_pictures_only_before_another_link() {
    let catalog =
        read("id,title,price,image\n1,Mug,9,\"https://a.example/Mug, blue.jpg, https://a.example/w_9,h_9/b.jpg\"\n");
    assert_eq!(catalog.gifts[0].images, ["https://a.example/Mug,%20blue.jpg", "https://a.example/w_9,h_9/b.jpg"]);
}

#[test]
fn short_rows_are_reported_unless_the_file_always_leaves_out_its_last_blanks() {
    let feed = "id,title,price,brand,tags\n1,Mug,9\n2,Jug,9,Acme\n3,Pot,9,Acme,red\n";
    assert_eq!(read(feed).problems(), []);
    assert_eq!(read(format!("{feed}4,Cup,9,,\n")).problems(), [(2, Cause::ShortRow), (3, Cause::ShortRow)]);
}

#[test]
fn another_encoding_is_refused_with_its_name() {
    for (encoding, title) in [
        (encoding_rs::WINDOWS_1252, "Théière en grès émaillé"),
        (encoding_rs::WINDOWS_1251, "Чайник заварний керамічний"),
        (encoding_rs::WINDOWS_1250, "Żółty dzbanek z pokrywką, śliczny"),
    ] {
        let bytes = encoding.encode(&format!("id,title,price\n1,\"{title}\",9\n")).0.into_owned();
        assert_says(&refusal(bytes), &format!("--encoding {}", encoding.name()));
    }
}
