//! A simulation: shoppers with tastes that the shop cannot see, who look mostly at the first places.

use std::collections::BTreeMap;

use giftgenius_catalog::{Currency, Gift, GiftId, Rates, Silent, Text, Variant};
use giftgenius_index::{Change, IndexDirectory, LiveIndex, Recipe, Role};
use giftgenius_learning::{Lesson, Response, chance_of_a_look, favours};
use giftgenius_recommender::{RecommendRequest, Recommender, Settings};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{ids, money, strings};

const DAYS: usize = 40;
const SHOPPERS_A_DAY: usize = 200;
const DAY_OF_THE_NEW_PRODUCT: usize = 20;
/// The chance of a click on a gift that is looked at.
const APPEALS: std::ops::Range<f64> = 0.02..0.3;

fn gift(number: usize) -> Gift {
    let thing =
        ["Coffee Grinder", "Coffee Mug", "French Press Coffee Maker", "Espresso Cups", "Coffee Beans"][number % 5];
    let name: String =
        [number % 26, number / 26, 3, 0].map(|place| char::from(b'b' + place as u8 % 25)).iter().collect();
    let (id, texts) = (number.to_string(), vec![Text { title: format!("Z{name} {thing}"), ..Text::default() }]);
    Gift { variants: vec![Variant::new(&id, money("20", "USD"))], id: GiftId(id), texts, ..Gift::default() }
}

/// Each day's clicks, and the last day's list.
fn simulate(seed: u64) -> (Vec<usize>, Vec<String>) {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), ChaCha8Rng::seed_from_u64(seed));
    let (directory, settings) = (IndexDirectory::new(folder.path()), Settings::default());
    let writer = directory.lock().unwrap();
    let mut build = writer.begin(Recipe::new(jiff::Timestamp::UNIX_EPOCH, Rates::only(Currency::USD))).unwrap();
    build.add((0..40).map(gift).collect()).unwrap();
    build.publish(false, &Silent).unwrap();
    let appeals: Vec<f64> = (0..40).map(|_| random.random_range(APPEALS)).chain([APPEALS.end * 1.3]).collect();
    let (mut seen, mut clicks, mut list) = (BTreeMap::<String, (f64, f64)>::new(), vec![0; DAYS], Vec::new());
    for (day, clicks) in clicks.iter_mut().enumerate() {
        let index = LiveIndex::open(directory.clone(), Role::Owner).unwrap();
        let request = RecommendRequest { segments: strings(&["coffee"]), ..RecommendRequest::default() };
        list = strings(&ids(&Recommender { snapshot: &index.snapshot(), settings: &settings }
            .recommend(&request)
            .unwrap()));
        for (place, id) in (0..SHOPPERS_A_DAY).flat_map(|_| (1..).zip(&list)) {
            // Their bias is not the one that learning assumes.
            if random.random_bool(appeals[id.parse::<usize>().unwrap()] / place as f64) {
                (1..)
                    .zip(&list)
                    .for_each(|(place, id)| seen.entry(id.clone()).or_default().0 += chance_of_a_look(place));
                seen.entry(id.clone()).or_default().1 += 1.0;
                *clicks += 1;
            }
        }
        let response = |(id, &(looks, votes)): (&String, _)| Response {
            interest: "coffee".into(),
            gift_id: id.clone(),
            looks,
            votes,
        };
        let favours = Some(favours(&Vec::from_iter(seen.iter().map(response))));
        index.learn(|_| Lesson { favours: favours.clone(), ..Lesson::default() }).unwrap();
        if day == DAY_OF_THE_NEW_PRODUCT {
            index.change(vec![(gift(40).id, Change::Upsert(Box::new(gift(40))))], None).unwrap();
        }
    }
    (clicks, list)
}

#[test]
fn clicks_rise_and_a_good_new_product_reaches_the_list() {
    let runs = Vec::from_iter((1..=8).map(simulate));
    let on = |day: usize| runs.iter().map(|(clicks, _)| clicks[day]).sum::<usize>() as f64;
    let (rise, listed) =
        (on(DAY_OF_THE_NEW_PRODUCT) / on(0), runs.iter().filter(|(_, list)| list.contains(&"40".into())).count());
    println!(
        "clicks rose {rise:.2} times before the new product came, which ended in {listed} of {} lists",
        runs.len()
    );
    assert!(rise > 1.25 && listed == runs.len());
}
