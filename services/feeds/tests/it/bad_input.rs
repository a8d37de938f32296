//! Damaged and wrong files are named as such, and never read as something else.

use std::sync::mpsc;

use encoding_rs::WINDOWS_1251;
use giftgenius_feeds::Cause;

use crate::samples;
use crate::support::{Shop, assert_says, file, gzip, path_of, read, refusal, response, serve};

const OVERSIZED: usize = 9 << 20;

fn yml(offer: &str) -> String {
    format!("<yml_catalog><offer id=\"1\"><price>10</price>{offer}</offer></yml_catalog>")
}

fn encoded_as(label: &str) -> Shop {
    Shop::with(|shop| shop.options.encoding = Some(label.to_owned()))
}

#[test]
fn a_document_cut_anywhere_is_named_as_cut_short() {
    for name in samples::names(&[".xml", ".json"]) {
        let bytes = samples::bytes(name);
        for length in (20..bytes.len() - 2).step_by(23) {
            let message = refusal(&bytes[..length]);
            assert!(message.contains("cut short"), "{name} at {length}: {message}");
        }
    }
}

#[test]
fn a_cut_inside_a_letter_is_not_blamed_on_the_encoding() {
    for text in ["<yml_catalog><offer><name>Чашка", "id,price,title\n1,10,Чашка"] {
        assert_says(&refusal(&text.as_bytes()[..text.len() - 1]), "cut short");
    }
}

#[test]
fn a_cut_row_line_or_archive_is_named_as_cut_short() {
    assert_says(&refusal("id,title,price,stock\n1,Mug,10,4\n2,Jug,1"), "line 3: the file ends in the middle");
    assert_says(&refusal("id,price,title\n1,10,Mug\n2,12,\"Jug, bl"), "line 3: a quote here is never closed");
    assert_says(&refusal("{\"id\":1,\"title\":\"Mug\",\"price\":10}\n{\"id\":2,\"ti"), "line 2: the file ends");
    for name in ["native.csv", "native.jsonl", "shopify.json", "yml.xml"] {
        let packed = gzip(samples::bytes(name));
        assert_says(&refusal(&packed[..packed.len() / 2]), "cut short");
    }
    assert_says(&refusal(&samples::bytes("table.xlsx")[..3_000]), "not a whole .xlsx workbook");
}

#[test]
fn what_is_no_feed_is_named() {
    for (text, words) in [
        ("", "the file is empty"),
        ("id,title,price\n", "it holds no products"),
        ("{\"products\": []}", "it holds no products"),
        ("<!DOCTYPE html><title>502 Bad Gateway</title>", "a web page"),
        ("<html><body>Sign in</body></html>", "a web page"),
        ("<?xml version=\"1.0\"?><Error><Code>AccessDenied</Code></Error>", "starts with <error> is not a feed"),
        ("{\"errors\": \"Not Found\"}", "a server's error message"),
        ("{\n\"title\": \"A schema\"\n}", "this JSON is not a feed"),
        ("429 Too Many Requests\n", "may be a server's error message"),
        ("<br />\n<b>Fatal error</b>: out of memory", "a web page"),
        ("%PDF-1.7", "PDFs cannot be read"),
    ] {
        assert_says(&refusal(text), words);
    }
}

#[test]
fn a_missing_file_or_a_folder_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().to_str().unwrap();
    assert_says(&Shop::default().import(&[folder.to_owned()]).unwrap_err(), "this is a folder");
    assert_says(&Shop::default().import(&[format!("{folder}/gone.csv")]).unwrap_err(), "gone.csv: cannot open it");
}

#[test]
fn a_code_page_is_refused_until_it_is_named() {
    let mislabelled = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>{}", yml("<name>Чашка</name>"));
    for text in ["id,title,price\n1,Чашка,10\n", "[{\"id\":1,\"title\":\"Чашка\",\"price\":10}]", mislabelled.as_str()]
    {
        let bytes = WINDOWS_1251.encode(text).0.into_owned();
        assert_says(&refusal(&bytes), "--encoding");
        assert_eq!(encoded_as("windows-1251").read(&bytes).unwrap().gifts[0].texts[0].title, "Чашка");
    }
}

#[test]
fn utf8_is_never_garbled_by_a_wrong_label() {
    let declared = format!("<?xml version=\"1.0\" encoding=\"windows-1251\"?>{}", yml("<name>Чашка</name>"));
    assert_eq!(read(WINDOWS_1251.encode(&declared).0).gifts[0].texts[0].title, "Чашка");
    assert_says(&refusal(&declared), "the text is UTF-8, not windows-1251");
    assert_eq!(encoded_as("utf-8").read(&declared).unwrap().gifts[0].texts[0].title, "Чашка");
    assert_says(&encoded_as("windows-1251").read("id,title,price\n1,Чашка,10\n").unwrap_err(), "the text is UTF-8");
}

#[test]
fn utf16_without_a_mark_needs_its_name() {
    let bytes: Vec<u8> = "id,title,price\n1,Mug,10\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_says(&refusal(&bytes), "--encoding utf-16le");
    assert_eq!(encoded_as("utf-16le").read(&bytes).unwrap().offers(), ["1: 10.00 USD"]);
    assert_says(&encoded_as("klingon").read(&bytes).unwrap_err(), "is not an encoding");
}

#[test]
fn shifted_rows_are_reported() {
    let catalog = read("id,title,price,stock\n1,Mug,10,4\n2,Jug,12,50,\n3,Cup,7\n4,Pot,9,1\n");
    assert_eq!(catalog.offers(), ["1: 10.00 USD, 4 left", "3: 7.00 USD", "4: 9.00 USD, 1 left"]);
    assert_eq!(catalog.problems(), [(3, Cause::MalformedRow), (4, Cause::ShortRow)]);
    assert_says(&refusal("id,title,price\n1,Mug,10,50\n"), "its values are shifted");
}

#[test]
fn a_stray_quote_does_not_give_one_product_anothers_price() {
    let catalog = read("id\ttitle\tprice\n1\t\"Best dad mug\t10\n2\tJug\t20\n3\tPlate, 12\"\t30\n4\tPot\t40\n");
    assert_eq!(catalog.offers(), ["1: 10.00 USD", "2: 20.00 USD", "3: 30.00 USD", "4: 40.00 USD"]);
    let catalog = read("id,title,price\n1,\"Best dad mug,10\n2,Jug,20\n3,Plate 12\",30\n4,Pot,40\n");
    assert_eq!(catalog.offers(), ["4: 40.00 USD"]);
    assert_eq!(catalog.problems(), [(2, Cause::MalformedRow)]);
    assert_eq!(read("id,title,price\n1,\"Mug, red\nand, at last, white\",10\n").offers(), ["1: 10.00 USD"]);
}

#[test]
fn a_broken_json_line_costs_only_itself() {
    let catalog = read("{\"id\":1,\"title\":\"Mug\",\"price\":10}\n{oops}\n7\n");
    assert_eq!(catalog.offers(), ["1: 10.00 USD"]);
    assert_eq!(catalog.problems(), [(2, Cause::MalformedRow), (3, Cause::MalformedRow)]);
}

#[test]
fn xml_entities_are_neither_expanded_nor_fetched() {
    let (requests, received) = mpsc::channel();
    let server = serve(move |target| {
        requests.send(target.to_owned()).unwrap();
        response(200, "fetched")
    });
    let private = file("private");
    let doctype = format!(
        "<!DOCTYPE yml_catalog SYSTEM \"{server}/shops.dtd\" [<!ENTITY a \"expanded\"><!ENTITY b \"&a;&a;\">\
         <!ENTITY c SYSTEM \"file://{}\"><!ENTITY d SYSTEM \"{server}/entity\">]>",
        path_of(&private)
    );
    let catalog = read(format!("{doctype}{}", yml("<name>&b; &c; &d; &amp; &#233;</name>")));
    assert_eq!(catalog.gifts[0].texts[0].title, "&b; &c; &d; & é");
    assert!(received.try_recv().is_err());
}

#[test]
fn an_oversized_record_is_refused() {
    let long = "x".repeat(OVERSIZED);
    for text in [
        format!("id,price,title\n1,10,Mug\n2,10,{long}\n"),
        format!("{{\"id\":1,\"title\":\"Mug\",\"price\":10}}\n{{\"title\":\"{long}\"}}\n"),
        format!("[{{\"title\":\"{long}\"}}]"),
        yml(&format!("<name>{long}</name>")),
    ] {
        assert_says(&refusal(text), "over the limit of 8 MB");
    }
    assert_says(&refusal(format!("id,title,price{}\n", ",x".repeat(2_000))), "limit of 2000 columns");
}

#[test]
fn a_record_nested_too_deep_is_refused() {
    assert_says(&refusal(yml(&"<a>".repeat(10_000))), "nested past the limit of 64");
    assert_says(&refusal(format!("[{{\"tags\":{}", "[".repeat(10_000))), "recursion limit");
}

#[test]
fn a_workbook_that_lies_about_its_size_is_refused() {
    let mut bytes = samples::bytes("table.xlsx").to_vec();
    let entries: Vec<usize> = memchr::memmem::find_iter(&bytes, b"PK\x01\x02").collect();
    // In the archive's directory, each part now says that it unpacks to ten bytes.
    entries.into_iter().for_each(|entry| bytes[entry + 24..entry + 28].copy_from_slice(&10_u32.to_le_bytes()));
    assert_says(&refusal(bytes), "larger than it says");
}
