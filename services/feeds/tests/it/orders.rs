//! Exports of past orders.

use std::io::{Seek, Write};

use giftgenius_feeds::{Named, PastOrders};
use giftgenius_learning::{Key, day_of};

const PRODUCTS: [&str; 4] = ["mug", "pot", "Mug, large", "Frame 10×15"];

fn read(text: &str) -> Result<PastOrders, String> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text.as_bytes()).and_then(|()| file.rewind()).unwrap();
    let mut find =
        |named: Named| named.codes.into_iter().chain([named.name]).find(|own| PRODUCTS.contains(own)).map(Key::of);
    PastOrders::read(file, "orders.csv", None, &mut find).map_err(|error| error.to_string())
}

/// Each as its number, its day of March 2025 and its lines.
fn orders(text: &str) -> Vec<String> {
    let describe = |order: &giftgenius_learning::Order| {
        let number = (1..20).find(|number| Key::of_order(&number.to_string()) == order.number).unwrap();
        let quantity = |name| {
            order.lines.iter().find(|(key, _)| *key == Key::of(name)).map(|(_, count)| format!(" {count} {name}"))
        };
        let lines: String = PRODUCTS.into_iter().filter_map(quantity).collect();
        format!(
            "{number} on {}{lines}{}",
            order.day - day_of(jiff::civil::date(2025, 2, 28)),
            if order.is_void { " void" } else { "" }
        )
    };
    let mut orders: Vec<String> = read(text).unwrap().orders.iter().map(describe).collect();
    orders.sort();
    orders
}

#[test]
fn a_table_gives_the_same_however_it_is_saved() {
    for text in [
        "Order,SKU,Quantity,Date\n1,mug,2,2025-03-04\n1,pot,1,2025-03-04\n2,mug,1,2025-03-25\n",
        "Sales in March\n\nINVOICE NO;Stock Code;QTY;Invoice Date\n1;mug;2,0;04.03.2025 10:15\n;;;\n1;pot;1;04.03.2025 10:16\n2;mug;1;25.03.2025\n",
        "date\tproduct\torder id\tunits\n3/4/25 9:00 AM\tmug\t#1\t2\n\tpot\t\t1\n3/25/25\tmug\t2.0\t1\n",
        "ID,Name,Menge,Datum\n2,mug,1,45741.5\n1,mug,1,45720.99\n1,mug,1,45720.99\n1,pot,0.5,45721.01\n",
    ] {
        assert_eq!(orders(text), ["1 on 4 2 mug 1 pot", "2 on 25 1 mug"], "{text}");
    }
}

#[test]
fn an_orders_number_is_the_same_with_separators_of_thousands() {
    assert_eq!(["1,001", "1.001", "1 001", "#1001.0"].map(Key::of_order), [Key::of_order("1001"); 4]);
    assert_ne!(Key::of_order("10.01"), Key::of_order("1001"));
}

#[test]
fn shopifys_status_stands_on_an_orders_first_row() {
    let text = "Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem name,Lineitem sku,Cancelled at,Id
#1,a@example.com,paid,2025-03-04 23:50:26 -0500,2,Mug - Red,mug,,501
#1,a@example.com,,2025-03-04 23:50:26 -0500,1,pot,,,
#2,b@example.com,refunded,2025-03-05 10:00:00 -0500,1,Mug - Red,mug,,502
#2,b@example.com,,2025-03-05 10:00:00 -0500,1,pot,,,
#3,c@example.com,paid,2025-03-06 10:00:00 -0500,1,pot,,2025-03-07 10:00:00 -0500,503
#4,d@example.com,partially_refunded,2025-03-07 10:00:00 -0500,1,pot,,,504
#5,e@example.com,pending,2025-03-08 10:00:00 -0500,1,pot,,,505
";
    assert_eq!(orders(text), ["1 on 4 2 mug 1 pot", "2 on 5 void", "3 on 6 void", "4 on 7 1 pot"]);
    assert_eq!(read(text).unwrap().orders.last().unwrap().platform_id, Some(Key::of_order("501")));
}

#[test]
fn woocommerces_analytics_list_an_orders_products_in_one_cell() {
    let text = "Date,Order #,Status,Customer,Product(s),Items sold
2025-03-04 10:00:00,1,completed,A,\"2× Mug, large, 1× Frame 10×15, 3× pot\",6
2025-03-05 10:00:00,2,wc-cancelled,B,1× pot,1
2025-03-09 10:00:00,1,completed,A,\"-1× pot, 2× Mug, large, 3× pot\",-1
2025-03-09 10:00:00,3,on-hold,C,1× pot,1
";
    assert_eq!(orders(text), ["1 on 4 3 pot 2 Mug, large 1 Frame 10×15", "1 on 9 -1 pot", "2 on 5 void"]);
}

#[test]
fn one_buyers_orders_of_a_product_count_twice_at_most() {
    let rows = |buyer| String::from_iter((1..6).map(|day| format!("{day},mug,9,2025-03-0{day},{buyer}\n")));
    let count = |buyer| orders(&format!("Order,SKU,Quantity,Date,Customer ID\n{}", rows(buyer))).len();
    assert_eq!([count("17"), count(""), count("Guest")], [2, 5, 5]);
}

#[test]
fn what_cannot_be_used_is_counted_and_named() {
    let text =
        "Order,SKU,Quantity,Date\n1,mug,1,2025-03-04\n1,POST,1,2025-03-04\n2,mug,many,2025-03-04\n3,mug,1,2095-03-04\n";
    let tally = read(text).unwrap().tally;
    assert_eq!(
        (tally.orders, tally.unknown_lines, tally.unknown_products, tally.skipped_lines),
        (1, 1, vec!["POST".into()], 2)
    );
    assert_eq!(
        tally.problems,
        ["line 4: the quantity \"many\" is not a number", "line 5: \"2095-03-04\" is in the future"]
    );
}

#[test]
fn a_file_without_orders_is_refused_with_the_columns_that_it_needs() {
    for text in ["id,title,price\n1,Mug,9\n", "Order,SKU,Quantity,Date\n", "Order,Product,Date\n1,mug,2025-03-04\n"] {
        let error = read(text).unwrap_err();
        assert!(
            ["orders.csv", "no orders", "(Order)", "(Quantity)", "(Date)"].iter().all(|part| error.contains(part)),
            "{error}"
        );
    }
    assert!(read("Order,SKU,Quantity,Date\n1,mug,1,03/04/2025\n").unwrap_err().contains("day or the month first"));
}
