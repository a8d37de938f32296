//! A journal after a crash, and after damage.

use std::fs;

use giftgenius_index::IndexError;

use crate::support::{Shop, delete, replace_in, reprice, three_gifts};

/// Its journal has a header and two lines, the second with two updates.
fn shop_with_journal() -> Shop {
    let shop = Shop::of(three_gifts());
    let index = shop.open();
    index.submit(vec![reprice(1, "mug", 11)]).unwrap();
    index.submit(vec![delete(2, "ball"), reprice(2, "chess", 32)]).unwrap();
    shop
}

#[test]
fn a_torn_last_line_is_dropped_whole_and_written_over() {
    let shop = shop_with_journal();
    let whole = fs::read_to_string(shop.path("journal")).unwrap();
    let last_line = whole.trim_end().rfind('\n').unwrap() + 1;
    for length in [last_line + 1, last_line + 9, last_line.midpoint(whole.len()), whole.len() - 1] {
        fs::write(shop.path("journal"), &whole[..length]).unwrap();
        assert_eq!(shop.on_offer(), ["ball 20", "chess 30", "mug 11"], "cut at {length}");

        shop.open().submit(vec![delete(3, "chess")]).unwrap();
        assert_eq!(shop.on_offer(), ["ball 20", "mug 11"], "cut at {length}");
    }
}

#[test]
fn zeros_that_a_power_cut_left_at_the_end_are_dropped() {
    let shop = shop_with_journal();
    fs::write(shop.path("journal"), [fs::read(shop.path("journal")).unwrap(), vec![0; 4_096]].concat()).unwrap();
    shop.open().submit(vec![reprice(3, "mug", 13)]).unwrap();
    assert_eq!(shop.on_offer(), ["chess 32", "mug 13"]);
}

#[test]
fn damage_before_the_last_line_is_refused_with_its_place() {
    let shop = shop_with_journal();
    replace_in(&shop.path("journal"), "\"mug\"", "\"rug\"");
    let damaged = fs::read_to_string(shop.path("journal")).unwrap();
    let Err(IndexError::DamagedJournal { path, byte }) = shop.try_open() else { panic!("it was not refused") };
    assert_eq!((path, byte), (shop.path("journal"), damaged.find('\n').unwrap() as u64 + 1));
    assert_eq!(fs::read_to_string(shop.path("journal")).unwrap(), damaged, "it is left for the shop to mend");

    let mended: String = damaged.split_inclusive('\n').filter(|line| !line.contains("\"rug\"")).collect();
    fs::write(shop.path("journal"), mended).unwrap();
    assert_eq!(shop.on_offer(), ["chess 32", "mug 10"], "deleting the line, as the message advises, mends it");
}

#[test]
fn a_damaged_header_is_refused() {
    let shop = shop_with_journal();
    replace_in(&shop.path("journal"), "{", "?");
    assert!(matches!(shop.try_open(), Err(IndexError::DamagedJournal { byte: 0, .. })));
}

#[test]
fn a_journal_of_a_newer_format_is_refused() {
    let shop = shop_with_journal();
    replace_in(&shop.path("journal"), "\"format\":1", "\"format\":99");
    assert!(matches!(shop.try_open(), Err(IndexError::NewerFormat { found: 99, .. })));
}

#[test]
fn an_update_that_cannot_be_written_fails_and_never_shows() {
    let shop = shop_with_journal();
    let index = shop.open();
    fs::rename(shop.path("journal"), shop.path("aside")).unwrap();
    fs::create_dir(shop.path("journal")).unwrap();
    assert!(matches!(index.submit(vec![delete(3, "mug")]), Err(IndexError::Io { .. })));
    assert!(index.show_updates().is_err(), "the journal cannot be read either");
    assert!(index.snapshot().locate("mug").is_some());

    fs::remove_dir(shop.path("journal")).unwrap();
    fs::rename(shop.path("aside"), shop.path("journal")).unwrap();
    index.submit(vec![reprice(4, "chess", 34)]).unwrap();
    drop(index);
    assert_eq!(shop.on_offer(), ["chess 34", "mug 11"]);
}
