//! An index is rebuilt when `ANALYSIS_VERSION` changes, so it must change whenever tagging does.

use std::sync::Arc;

use giftgenius_catalog::Gift;
use giftgenius_taxonomy::{ANALYSIS_VERSION, Opinions, Reading, ShopProfile, Tagger, Taxonomy};
use serde::Deserialize;
use xxhash_rust::xxh3::Xxh3;

use crate::support::{cases, gift};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Product {
    title: String,
    description: String,
    category: Option<String>,
    brand: Option<String>,
}

#[test]
fn the_version_is_a_digest_of_the_tags() {
    let with_footer = |product: Product| Gift {
        category: product.category,
        brand: product.brand,
        ..gift(&product.title, &format!("{}\nCome and see our fishing department too.", product.description))
    };
    let gifts: Vec<Gift> = cases("products").into_iter().map(with_footer).collect();
    let taxonomy = Taxonomy::built_in();
    let mut tagger = Tagger::new(taxonomy.clone(), Arc::new(ShopProfile::of(&gifts, &taxonomy)));
    let leanings: Vec<f32> = (0..taxonomy.interests().len()).map(|number| (number * 37 % 401) as f32 / 1e3).collect();
    let mut digest = Xxh3::new();
    let readings = [
        r#"{"kind": "mug", "gift": 2, "ages": [14, 99], "made_for": ["coffee"], "suits": ["tea"], "theme": "christmas"}"#,
        r#"{"gift": 3, "ages": [1, 4], "gender": "female", "marks": ["children"], "occasions": ["birthday"]}"#,
        r#"{"gift": 0, "ages": [18, 99], "marks": ["alcohol"]}"#,
    ]
    .map(|text| serde_json::from_str::<Reading>(text).unwrap());
    let read = readings.iter().map(|reading| Opinions { reading: Some(reading), ..Opinions::default() });
    let opinions =
        [Opinions::default(), Opinions { leanings: &leanings, ..Opinions::default() }].into_iter().chain(read);
    for (gift, opinions) in gifts.iter().flat_map(|gift| opinions.clone().map(move |opinions| (gift, opinions))) {
        let mut tagged = tagger.tag_with(gift, opinions);
        // The last digits of an exponential differ between systems.
        tagged.tags.giftability = (tagged.tags.giftability * 20.0).round();
        digest.update(format!("{:?} {:?}", tagged.tags, tagged.words).as_bytes());
    }
    let digest = digest.digest();
    assert_eq!(ANALYSIS_VERSION, digest, "tagging has changed; set ANALYSIS_VERSION to {digest:#018x}");
}
