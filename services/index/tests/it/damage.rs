//! Generations that are damaged, or that another release wrote.

use std::fs;
use std::path::{Path, PathBuf};

use giftgenius_index::IndexError;

use crate::support::{Shop, THREE_OFFERS, files_under, gift, on_offer, replace_in, three_gifts};

fn derived_folder(shop: &Shop, generation: u64) -> PathBuf {
    let entries = fs::read_dir(shop.path(&format!("generations/{generation:06}"))).unwrap();
    let mut entries = entries.map(Result::unwrap);
    entries.find(|entry| entry.file_name().to_string_lossy().starts_with("derived-")).unwrap().path()
}

fn flip_last_byte(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    *bytes.last_mut().unwrap() ^= 0xff;
    fs::write(path, bytes).unwrap();
}

fn filled_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = files_under(folder);
    files.retain(|path| path.metadata().unwrap().len() > 0);
    // tantivy names its files anew for each build.
    files.sort_by_key(|path| (path.extension().map(|extension| extension.to_owned()), path.clone()));
    files
}

#[test]
fn damage_to_any_derived_file_is_noticed_and_rebuilt() {
    let shop = Shop::of(three_gifts());
    let derived = derived_folder(&shop, 1);
    let count = filled_files(&derived).len();
    assert!(count > 5);
    for place in 0..count {
        let file = filled_files(&derived).swap_remove(place);
        flip_last_byte(&file);
        assert!(matches!(shop.directory.verify(1), Err(IndexError::Damaged { .. })), "{}", file.display());
        assert_eq!(shop.on_offer(), THREE_OFFERS, "{}", file.display());
        shop.directory.verify(1).unwrap();
    }
}

#[test]
fn missing_and_shortened_derived_files_are_rebuilt() {
    let shop = Shop::of(three_gifts());
    let derived = derived_folder(&shop, 1);
    fs::write(derived.join("tags"), "").unwrap();
    assert_eq!(shop.on_offer(), THREE_OFFERS);
    fs::remove_dir_all(derived.join("0")).unwrap();
    assert_eq!(shop.on_offer(), THREE_OFFERS);
}

#[test]
fn what_another_release_derived_is_built_anew() {
    let shop = Shop::of(three_gifts());
    let derived = derived_folder(&shop, 1);
    fs::rename(&derived, derived.with_file_name("derived-0000000000000000")).unwrap();
    assert_eq!(shop.on_offer(), THREE_OFFERS);
    assert!(derived.is_dir());
}

#[test]
fn a_damaged_catalog_is_never_served() {
    let shop = Shop::of(three_gifts());
    flip_last_byte(&shop.path("generations/000001/catalog.packed"));
    let Err(IndexError::Damaged { path, .. }) = shop.try_open() else { panic!("it was not refused") };
    assert_eq!(path, shop.path("generations/000001/catalog.packed"));
}

#[test]
fn a_starting_server_falls_back_on_an_earlier_generation() {
    for file in ["catalog.packed", "manifest.json"] {
        let shop = Shop::of(three_gifts());
        shop.publish(1, vec![gift("kite", "Kite", 15)]);
        flip_last_byte(&shop.path("generations/000002").join(file));
        assert_eq!(shop.on_offer(), THREE_OFFERS, "{file}");
    }
}

#[test]
fn a_running_server_keeps_its_generation_until_a_sound_one_is_published() {
    let shop = Shop::of(three_gifts());
    let index = shop.open();
    shop.publish(1, vec![gift("kite", "Kite", 15)]);
    flip_last_byte(&derived_folder(&shop, 2).join("tags"));
    assert!(matches!(index.maintain(), Err(IndexError::Damaged { .. })));
    assert_eq!(on_offer(&index.snapshot()), THREE_OFFERS);

    shop.publish(2, vec![gift("kite", "Kite", 16)]);
    index.maintain().unwrap();
    assert_eq!(on_offer(&index.snapshot()), ["kite 16"]);
}

#[test]
fn a_rollback_to_a_damaged_generation_is_refused() {
    let shop = Shop::of(three_gifts());
    shop.publish(1, three_gifts());
    flip_last_byte(&shop.path("generations/000001/catalog.packed"));
    assert!(matches!(shop.directory.lock().unwrap().roll_back(None), Err(IndexError::Damaged { .. })));
    assert_eq!(shop.directory.current().unwrap(), Some(2));
}

#[test]
fn publishing_mends_a_damaged_pointer() {
    let shop = Shop::of(three_gifts());
    fs::write(shop.path("CURRENT"), "").unwrap();
    assert!(matches!(shop.try_open(), Err(IndexError::Damaged { .. })));
    assert_eq!(shop.publish(1, three_gifts()), 2);
    assert_eq!(shop.on_offer(), THREE_OFFERS);
}

#[test]
fn a_newer_pointer_is_neither_read_nor_written_over() {
    let shop = Shop::of(three_gifts());
    replace_in(&shop.path("CURRENT"), "\"format\":1", "\"format\":99");
    assert!(matches!(shop.try_open(), Err(IndexError::NewerFormat { found: 99, .. })));
    assert!(matches!(shop.directory.lock(), Err(IndexError::NewerFormat { found: 99, .. })));
}

#[test]
fn a_newer_manifest_is_refused_though_an_earlier_generation_would_open() {
    let shop = Shop::of(three_gifts());
    shop.publish(1, three_gifts());
    replace_in(&shop.path("generations/000002/manifest.json"), "\"format\": 2", "\"format\": 99");
    assert!(matches!(shop.try_open(), Err(IndexError::NewerFormat { found: 99, .. })));
}
