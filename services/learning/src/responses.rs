//! Which gifts suit which interest, by what shoppers did with the lists.

use std::collections::BTreeMap;

use crate::lesson::{Favours, Key};

/// An interest's gifts are compared once they have this many votes together.
const LEAST_VOTES: f64 = 20.0;
/// A gift's votes are weighed against this many at its interest's usual rate.
const TRUST: f64 = 4.0;
/// More than one shopper can give.
const LEAST_TO_RISE: f64 = 4.5;
/// How much of the doubt about a gift counts for it, so that one which nobody has seen gets its turn.
const BENEFIT_OF_DOUBT: f64 = 0.5;
const FACTORS: std::ops::RangeInclusive<f64> = 0.7..=1.4;
/// Each that rises is scored apart in every search for its interest.
const MOST_RISING: usize = 24;
const MOST_FALLING: usize = 200;

/// How often a place in a list is looked at, beside the first.
pub fn chance_of_a_look(place: usize) -> f64 {
    (place as f64).powf(-0.7)
}

/// What shoppers did with one gift that was shown for one interest.
#[derive(Clone, Debug)]
pub struct Response {
    pub interest: String,
    pub gift_id: String,
    /// Its showings in lists that got a vote, each counted by its [`chance_of_a_look`].
    pub looks: f64,
    pub votes: f64,
}

fn factor(response: &Response, usual_rate: f64) -> f32 {
    let expected = response.looks * usual_rate + TRUST;
    let ratio = (response.votes + TRUST) / expected;
    let hopeful = ratio + BENEFIT_OF_DOUBT * (ratio / expected).sqrt();
    let unseen = 1.0 + BENEFIT_OF_DOUBT / TRUST.sqrt();
    let highest = if response.votes >= LEAST_TO_RISE { *FACTORS.end() } else { 1.0 };
    ((hopeful / unseen).sqrt().clamp(*FACTORS.start(), highest) * 100.0).round() as f32 / 100.0
}

pub fn favours(responses: &[Response]) -> Favours {
    let mut by_interest: BTreeMap<&str, Vec<&Response>> = BTreeMap::new();
    responses.iter().for_each(|response| by_interest.entry(&response.interest).or_default().push(response));
    let of_interest = |(interest, own): (&str, Vec<&Response>)| {
        let (looks, votes) = own.iter().fold((0.0, 0.0), |(looks, votes), one| (looks + one.looks, votes + one.votes));
        (votes >= LEAST_VOTES && looks > 0.0).then_some(())?;
        let mut factors: Vec<_> = own.iter().map(|one| (Key::of(&one.gift_id), factor(one, votes / looks))).collect();
        factors.sort_unstable_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
        let rising = factors.iter().take_while(|(_, factor)| *factor > 1.0).take(MOST_RISING);
        let falling = factors.iter().rev().take_while(|(_, factor)| *factor < 1.0).take(MOST_FALLING);
        Some((interest.to_owned(), rising.chain(falling).copied().collect()))
    };
    by_interest.into_iter().filter_map(of_interest).collect()
}
