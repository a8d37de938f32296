//! A shop's own taxonomy file, on top of the built-in ones.

use std::sync::{Arc, LazyLock};

use giftgenius_catalog::{AgeRange, Gift, GiftId, Language};
use giftgenius_taxonomy::{Purpose, ShopTaxonomy, Tagger, Tags, Taxonomy, TaxonomyError, Trait, Wish};

use crate::support::{assert_none, gift};

const FILE: &str = r#"
[interest.kubb]
parent = "games"
en.name = "kubb"
en.for = "for a kubb player"
en.asks = "baton tossing"
en.sure = "kubbspel"
en.not = "kubbspel sticker"

[interest.coffee]
en.for = "for a regular of ours"
en.sure = "zarvo"

[interest.astronomy]
replace = true
en.name = "the night sky"
en.for = "for a night owl"
en.sure = "vorlite"

[pin.pinned]
interests = { coffee = 0, chess = 3 }
occasions = { retirement = 3 }
traits = { romantic = true }
kind = "wine"
ages = [30, 60]
"#;

/// A file, the line of its mistake, and words of the fix. `abacus` sorts first, so each is refused early.
const MISTAKES: &[(&str, usize, &str)] = &[
    ("# ours\n\n[interest.abacus\n", 3, "expected"),
    ("[interest.abacus]\nen.name = \"abacus\"\nparnet = \"games\"\n", 3, "parent"),
    ("[interest.abacus]\nen.name = \"abacus\"\nparent = \"gmaes\"\n", 3, "did you mean \"games\"?"),
    ("\n[interest.abacus]\nen.sure = \"abacus\"\n", 2, "add en.name and en.for"),
    ("[interest.abacus]\nages = [12, 3]\n", 2, "[MIN, MAX]"),
    ("\n\n[interest.Abacus]\nen.name = \"abacus\"\n", 3, "only a to z"),
    ("[interest.hot_drinks]\nparent = \"coffee\"\n", 2, "its own ancestor"),
    ("[pin.mug]\nkind = \"wine\"\ninterests = { coffee = 9 }\n", 3, "use 0 to 3"),
];

static SHOPS: LazyLock<Arc<Taxonomy>> = LazyLock::new(|| load(FILE).unwrap());

fn load(text: &str) -> Result<Arc<Taxonomy>, TaxonomyError> {
    Taxonomy::load(Some(&ShopTaxonomy { file: "shop.toml".into(), text: text.into() }))
}

fn tags(taxonomy: &Arc<Taxonomy>, gift: &Gift) -> Tags {
    Tagger::new(taxonomy.clone(), Default::default()).tag(gift).tags
}

fn suits(taxonomy: &Arc<Taxonomy>, title: &str, interest: &str) -> bool {
    tags(taxonomy, &gift(title, "")).affinity(taxonomy.interest_by_id(interest).unwrap()).is_some()
}

#[test]
fn a_new_interest_is_tagged_and_asked_for() {
    assert!(suits(&SHOPS, "Birch kubbspel", "kubb") && suits(&SHOPS, "Birch kubbspel", "games"));
    assert!(!suits(&SHOPS, "Kubbspel sticker", "kubb"));
    let kubb = SHOPS.interest_by_id("kubb").unwrap();
    assert_eq!(SHOPS.wish("baton tossing", Purpose::Seek, Language::EN), Wish::Interests(vec![kubb]));
    assert_eq!(SHOPS.profile("he loves baton tossing", Language::EN).likes, ["kubb"]);
    assert_eq!(SHOPS.interest(kubb).purpose.get(Language::UK), "for a kubb player", "English stands in");
}

#[test]
fn a_table_adds_to_the_built_in_one() {
    assert!(!suits(&Taxonomy::built_in(), "Zarvo", "coffee"));
    assert!(suits(&SHOPS, "Zarvo", "coffee") && suits(&SHOPS, "Espresso", "coffee"));
    let coffee = SHOPS.interest(SHOPS.interest_by_id("coffee").unwrap());
    assert_eq!((coffee.name.get(Language::EN), coffee.purpose.get(Language::EN)), ("coffee", "for a regular of ours"));
}

#[test]
fn replace_drops_the_built_in_table() {
    assert!(suits(&Taxonomy::built_in(), "Stargazing", "astronomy"));
    assert!(!suits(&SHOPS, "Stargazing", "astronomy"));
    assert!(suits(&SHOPS, "Vorlite", "astronomy"));
}

#[test]
fn a_pin_overrules_the_text_of_that_product_alone() {
    let pinned = tags(&SHOPS, &Gift { id: GiftId("pinned".into()), ..gift("Espresso cup", "") });
    let strength = |id: &str| pinned.affinity(SHOPS.interest_by_id(id).unwrap()).map(|affinity| affinity.strength);
    assert_eq!((strength("coffee"), strength("chess")), (None, Some(Tags::FULL)));
    assert_eq!(pinned.occasion_fit(SHOPS.occasion_by_id("retirement").unwrap()), Tags::FULL);
    assert_eq!(pinned.kind.map(|id| SHOPS.kind(id).id.as_str()), Some("wine"));
    assert!(pinned.audience.traits.has(Trait::Romantic) && pinned.audience.traits.has(Trait::Alcohol));
    assert_eq!(pinned.audience.ages, AgeRange::years(30, 60));
    assert!(suits(&SHOPS, "Espresso cup", "coffee"));
}

#[test]
fn a_shops_file_changes_the_fingerprint_so_that_indexes_are_rebuilt() {
    assert_ne!(SHOPS.fingerprint(), Taxonomy::built_in().fingerprint());
}

#[test]
fn a_mistake_is_reported_with_its_file_line_and_fix() {
    let faults = MISTAKES.iter().filter_map(|&(text, line, fix)| {
        let message = load(text).map_or_else(|error| error.to_string(), |_| "it loads".to_owned());
        let is_right = message.starts_with(&format!("shop.toml, line {line}: ")) && message.contains(fix);
        (!is_right).then(|| format!("{text:?}: {message}"))
    });
    assert_none(&faults.collect::<Vec<_>>());
}

#[test]
fn a_stored_file_that_names_entries_which_are_gone_still_opens_with_the_rest() {
    let text = r#"
        interest.gone_interest.en.sure = "doohickey"
        kind.gone_kind.gift = 1
        weights.interest.gone_feature = [1.0, 0.0]
        [interest.quoits]
        parent = "gone_interest"
        related = ["coffee", "gone_interest"]
        en = { name = "quoits", for = "for a quoits player", sure = "quoits" }
        [pin.product]
        kind = "gone_kind"
        interests = { quoits = 3, gone_interest = 3 }
        traits = { gone_trait = true, romantic = true }
    "#;
    let stored = ShopTaxonomy { file: "shop.toml".into(), text: text.into() };
    assert!(Taxonomy::load(Some(&stored)).is_err());
    let taxonomy = Taxonomy::load_stored(Some(&stored)).unwrap();
    let tags = Tagger::new(taxonomy.clone(), Default::default()).tag(&gift("Thing", "")).tags;
    let quoits = taxonomy.interest_by_id("quoits").unwrap();
    assert_eq!(tags.affinity(quoits).map(|affinity| affinity.strength), Some(Tags::FULL));
    assert!(tags.audience.traits.has(giftgenius_taxonomy::Trait::Romantic));
    assert_eq!(taxonomy.interest(quoits).related, [taxonomy.interest_by_id("coffee").unwrap()]);
}
