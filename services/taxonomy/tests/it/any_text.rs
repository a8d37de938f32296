//! No text makes tagging or reading a request panic. `PROPTEST_CASES=50000` makes a longer run.

use giftgenius_catalog::{AgeRange, Gift, Language};
use giftgenius_taxonomy::{Purpose, Tagger, Tags, Taxonomy, Wish};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::support::gift;

/// Words that the readers act on, since random letters would never reach them.
const WORDS: &str = "coffee table wine glass toy baby kids set for with and but not no hates loves already has my \
    wife son she doesn't drink ages years old months from to up under warranty birthday turning twenty cofee \
    кава ніж для від до років місяців не любить вже має мама дитина м'яч лет \
    qəhvə İT ı yaşdan yaş aylıq sevmir üçün anam uşaq oyuncaq \
    by friday january tomorrow in days budget between k thousand hundred euros грн died lost grade from who dog \
    0 1 3 000 14.01 12 18 99 120 121 1.5 0,5 3+ 0-12 8-3 65536 99999999999999999999 1e39 ½ ٣ $ % ß ǅ ﬁ ẞ 👨‍👩‍👧 \
    \u{301} \u{200b} \u{feff} \0";
const GAPS: [&str; 16] = [" ", " ", " ", " ", " ", "", ", ", ". ", "-", " – ", "+", "'", "’s ", "\n", " (", " > "];

fn texts() -> BoxedStrategy<String> {
    let word = select(WORDS.split(' ').map(String::from).collect::<Vec<_>>());
    let noise = vec(any::<char>(), 0..6).prop_map(|letters| letters.into_iter().collect::<String>());
    let piece = (prop_oneof![9 => word, 1 => noise], select(GAPS.to_vec())).prop_map(|(word, gap)| word + gap);
    vec(piece, 0..14).prop_map(|pieces| pieces.concat()).boxed()
}

fn for_many<S: Strategy>(values: S, test: impl Fn(S::Value) -> Result<(), TestCaseError>) {
    let config = Config { cases: Config::default().cases * 4, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    runner.run(&values, test).unwrap_or_else(|failure| panic!("{failure}"));
}

/// Also holds the tags to the bounds that the index relies on.
fn check_product(gift: &Gift) -> Result<(), TestCaseError> {
    let taxonomy = Taxonomy::built_in();
    let mut tagger = Tagger::new(taxonomy.clone(), Default::default());
    let tagged = tagger.tag(gift);
    let (tags, strengths) = (&tagged.tags, 1..=Tags::FULL);
    prop_assert!(tags.interests.iter().all(|affinity| strengths.contains(&affinity.strength)));
    prop_assert!(tags.occasions.iter().all(|(_, fit)| strengths.contains(fit)));
    prop_assert!((0.0..=1.0).contains(&tags.giftability));
    prop_assert!(usize::from(tags.idea) < taxonomy.idea_count());
    prop_assert!(tags.audience.ages.min_months <= tags.audience.ages.max_months, "{:?}", tags.audience);
    prop_assert!(tagged.words.iter().all(|(stem, _)| !stem.contains(' ')), "{:?}", tagged.words);
    prop_assert!(
        tagger.workings(gift, Default::default()).chances.iter().all(|(_, chance)| (0.0..=1.0).contains(chance))
    );
    prop_assert_eq!(&tagger.tag(gift).tags, tags, "the tagger's memory of words changed the tags");
    Ok(())
}

fn check_request(text: &str, language: Language) -> Result<(), TestCaseError> {
    let taxonomy = Taxonomy::built_in();
    let profile = taxonomy.profile(text, language);
    prop_assert!(profile.age.is_none_or(|years| years <= AgeRange::MAX_YEARS), "{:?}", profile);
    prop_assert!(profile.likes.iter().chain(&profile.avoid).all(|value| !value.is_empty()), "{:?}", profile);
    for purpose in [Purpose::Seek, Purpose::Require, Purpose::Avoid] {
        prop_assert_ne!(taxonomy.wish(text, purpose, language), Wish::Interests(Vec::new()));
    }
    taxonomy.read_occasion(text, language);
    taxonomy.read_person(text, language);
    Ok(())
}

#[test]
fn any_product_is_tagged() {
    for_many((texts(), texts(), texts(), vec(texts(), 0..2)), |(title, description, category, tags)| {
        check_product(&Gift { category: Some(category), tags, ..gift(&title, &description) })
    });
}

#[test]
fn any_request_is_read() {
    for_many((texts(), select(Vec::from_iter(Language::spoken()))), |(text, language)| check_request(&text, language));
}

#[test]
fn the_longest_texts_are_read() {
    for piece in ["a", "я", "9", "1-", "not coffee, ", "İ\u{301}"] {
        let text = |letters: usize| piece.chars().cycle().take(letters).collect::<String>();
        check_product(&gift(&text(Gift::MAX_TITLE_CHARS), &text(Gift::MAX_DESCRIPTION_CHARS))).unwrap();
        check_request(&text(4_000), Language::EN).unwrap();
    }
}
