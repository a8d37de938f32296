//! How a plain table's columns get their meaning.

use std::io::{Cursor, Write};

use giftgenius_catalog::{AgeRange, Language};
use giftgenius_feeds::{Cause, ColumnMap};
use zip::write::SimpleFileOptions;

use crate::support::{Shop, assert_says, read, refusal};

const UNKNOWN: &str = "Ref,Label,Tariff\nA1,Mug,8.50\n";

/// A workbook of sheets named `Sheet1` and on, whose rows are given as comma-separated text.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    let (mut parts, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (place, sheet) in sheets.iter().enumerate() {
        let number = place + 1;
        names += &format!("<sheet name=\"Sheet{number}\" r:id=\"r{number}\"/>");
        links += &format!("<Relationship Id=\"r{number}\" Target=\"worksheets/{number}.xml\"/>");
        let cells = sheet.replace(',', "</v></c><c t=\"str\"><v>").replace('\n', "</v></c></row><row><c t=\"str\"><v>");
        let xml = format!("<worksheet><sheetData><row><c t=\"str\"><v>{cells}</v></c></row></sheetData></worksheet>");
        parts.push((format!("xl/worksheets/{number}.xml"), xml));
    }
    parts.push(("xl/workbook.xml".to_owned(), format!("<workbook><sheets>{names}</sheets></workbook>")));
    parts.push(("xl/_rels/workbook.xml.rels".to_owned(), format!("<Relationships>{links}</Relationships>")));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn unknown_columns_are_listed_with_the_flags_to_add() {
    for feed in [UNKNOWN, "{\"Ref\":\"A1\",\"Label\":\"Mug\",\"Tariff\":8.5}\n"] {
        assert_says(&refusal(feed), "Ref, Label, Tariff. Add --map id=COLUMN --map title=COLUMN --map price=COLUMN");
        let mapped = Shop::mapping(&["id=Ref", "title=label", "price=Tariff"]).read(feed).unwrap();
        assert_eq!(mapped.offers(), ["A1: 8.50 USD"]);
    }
}

#[test]
fn a_wrong_map_is_refused() {
    assert_says(&Shop::mapping(&["id=Code"]).read(UNKNOWN).unwrap_err(), "\"Code\", but the columns are: Ref, Label");
    assert_says(&"weight=Kg".parse::<ColumnMap>().unwrap_err(), "is not a field");
    assert_says(&"title".parse::<ColumnMap>().unwrap_err(), "FIELD=COLUMN");
}

#[test]
fn a_map_overrules_a_columns_name() {
    let shop = Shop::mapping(&["id=title", "price=Shop price", "title_uk=Label"]);
    let catalog = shop.read("title,price,Shop price,Label\nMug,4,10,Чашка\n").unwrap();
    assert_eq!(catalog.offers(), ["Mug: 10.00 USD"]);
    assert_eq!((catalog.gifts[0].title(Language::EN), catalog.gifts[0].title(Language::UK)), ("Mug", "Чашка"));
}

#[test]
fn russian_names_are_understood() {
    let catalog = read("Код товара;Наименование;Цена, грн;Остаток\n7;Чашка;1 250;3\n");
    assert_eq!(catalog.offers(), ["7: 1250.00 UAH, 3 left"]);
}

#[test]
fn two_equal_price_columns_need_a_choice() {
    let feed = "id,title,Price (USD),Price (EUR)\n1,Mug,10,9\n";
    assert_says(&refusal(feed), "choose with --map price=COLUMN");
    assert_eq!(Shop::mapping(&["price=Price (EUR)"]).read(feed).unwrap().offers(), ["1: 9.00 EUR"]);
}

#[test]
fn the_selling_price_wins_over_the_retail_price() {
    assert_eq!(read("id,title,Retail price,Selling price\n1,Mug,15,10\n").offers(), ["1: 10.00 USD"]);
}

#[test]
fn columns_left_unread_are_named() {
    let feed = "id,title,price,On shelf,Weight\n1,Mug,10,no,300\n";
    assert_says(&read(feed).report.warnings[0], "not read: On shelf, Weight; to use one, add --map");
    assert_eq!(Shop::mapping(&["in_stock=On shelf"]).read(feed).unwrap().offers(), ["1: 10.00 USD, 0 left"]);
}

#[test]
fn a_status_may_tell_of_stock_or_of_a_draft() {
    let catalog = read("id,title,price,status\n1,Mug,10,Active\n2,Jug,10,Sold out\n3,Cup,10,Unpublished\n");
    assert_eq!(catalog.offers(), ["1: 10.00 USD", "2: 10.00 USD, 0 left"]);
    assert_eq!(catalog.problems(), [(4, Cause::Unpublished)]);
}

#[test]
fn one_means_yes_unless_the_column_holds_counts() {
    assert_eq!(read("id,title,price,in_stock\n1,Mug,10,1\n").offers(), ["1: 10.00 USD"]);
    let counted = read("id,title,price,in_stock\n1,Mug,10,1\n2,Jug,10,5\n");
    assert_eq!(counted.offers(), ["1: 10.00 USD, 1 left", "2: 10.00 USD, 5 left"]);
}

#[test]
fn an_unreadable_age_is_reported() {
    let catalog = read("id,title,price,age\n1,Rattle,10,little ones\n2,Kite,10,8+\n");
    assert_eq!((catalog.gifts[0].ages, catalog.gifts[1].ages), (None, Some(AgeRange::years(8, 120))));
    assert_eq!(catalog.problems(), [(2, Cause::IgnoredValue)]);
}

#[test]
fn the_first_sheet_of_products_is_read_and_later_ones_are_named() {
    let catalog = read(workbook(&["Read me first", "id,title,price\n1,Mug,10", "id,title,price\n2,Jug,12"]));
    assert_eq!(catalog.offers(), ["1: 10.00 USD"]);
    assert_says(&catalog.report.warnings[0], "the sheet \"Sheet3\" was not read");
}

#[test]
fn a_dash_is_no_in_a_stock_column_and_nothing_elsewhere() {
    let catalog = read("id,title,price,brand,min_age,in_stock\n1,Mug,10,-,-,—\n");
    assert_eq!(catalog.offers(), ["1: 10.00 USD, 0 left"]);
    assert_eq!((catalog.gifts[0].brand.as_deref(), catalog.gifts[0].ages), (None, None));
}

#[test]
fn a_stock_number_is_an_id_and_no_count() {
    assert_eq!(read("Stock #,Name,Price\n0,Mug,10\n").offers(), ["0: 10.00 USD"]);
}

#[test]
fn ids_are_kept_from_what_spreadsheets_do_to_them() {
    let catalog = read("id,title,price\n=\"007\",Mug,10\n4.00638E+12,Jug,12\n");
    assert_eq!(catalog.offers()[0], "007: 10.00 USD");
    assert_says(&catalog.report.warnings[0], "rounded the id on line 3");
}

#[test]
fn a_list_price_stands_in_only_where_no_other_column_may_be_the_price() {
    assert_eq!(read("id,title,RRP\n1,Mug,15\n").offers(), ["1: 15.00 USD"]);
    assert_says(&refusal("id,title,RRP,Price online\n1,Mug,15,10\n"), "--map price=COLUMN");
}
