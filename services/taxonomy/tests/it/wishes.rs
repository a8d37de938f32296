//! Single values of `segments`.

use giftgenius_catalog::Language;
use giftgenius_taxonomy::{Purpose, Taxonomy, Wish};

/// The interests that a value names, or probably means.
fn meant(value: &str) -> Vec<String> {
    let taxonomy = Taxonomy::built_in();
    let ids = match taxonomy.wish(value, Purpose::Seek, Language::EN) {
        Wish::Interests(ids) => ids,
        Wish::Words(words) => words.fallback,
        other => panic!("{value:?} is {other:?}"),
    };
    ids.into_iter().map(|id| taxonomy.interest(id).id.clone()).collect()
}

#[test]
fn a_slip_is_mended_but_a_short_word_among_unknown_ones_is_left_alone() {
    assert_eq!(meant("gutiar"), ["guitar"]);
    assert_eq!(meant("loves gutiar"), ["guitar"]);
    assert_eq!(meant("gardneing whatnots"), ["gardening"]);
    assert_eq!(meant("aching elbows"), [""; 0]);
    assert_eq!(meant("baling twine"), [""; 0]);
}
