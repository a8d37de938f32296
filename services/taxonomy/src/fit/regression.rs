//! Logistic regression in which a weight may be held to one side of zero: Newton's method, each step of which is
//! solved by coordinate descent.

use foldhash::HashMap;

use crate::weights::feature::Features;

const NEWTON_STEPS: usize = 8;
const SWEEPS: usize = 100;

pub(super) struct Example {
    pub(super) features: Features,
    /// Log-odds that it has already.
    pub(super) start: f32,
    pub(super) is_so: bool,
    pub(super) importance: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    /// 1 or -1 for the side of zero that its weight stays on, or 0.
    pub(super) direction: i8,
    /// How hard its weight is pulled to zero.
    pub(super) shrinkage: f64,
}

pub(super) fn solve(examples: &[Example], terms: &[Term]) -> Vec<f32> {
    let size = terms.len();
    let mut weights = vec![0.0; size];
    for _ in 0..NEWTON_STEPS {
        let (mut slope, mut curve) = (vec![0.0; size], vec![HashMap::<usize, f64>::default(); size]);
        for Example { features, start, is_so, importance } in examples {
            let values = || features.iter().map(|(number, value)| (usize::from(*number), f64::from(*value)));
            let chance =
                1.0 / (1.0 + (-values().fold(f64::from(*start), |sum, (at, value)| sum + weights[at] * value)).exp());
            let error = f64::from(*importance) * (chance - f64::from(u8::from(*is_so)));
            // The least spread keeps a step short where the fit is already sure.
            let spread = f64::from(*importance) * (chance * (1.0 - chance)).max(0.01);
            for (row, value) in values() {
                slope[row] += error * value;
                values().for_each(|(column, other)| *curve[row].entry(column).or_default() += spread * value * other);
            }
        }
        for (at, term) in terms.iter().enumerate() {
            slope[at] += term.shrinkage * weights[at];
            *curve[at].entry(at).or_default() += term.shrinkage;
        }
        let rows: Vec<(f64, Vec<(usize, f64)>)> =
            (0..).zip(curve).map(|(at, row)| (row[&at], row.into_iter().collect())).collect();
        for (at, term) in std::iter::repeat_n(terms.iter().enumerate(), SWEEPS).flatten() {
            let free: f64 = weights[at] - slope[at] / rows[at].0;
            let step = if free * f64::from(term.direction) < 0.0 { 0.0 } else { free } - weights[at];
            if step != 0.0 {
                weights[at] += step;
                rows[at].1.iter().for_each(|(column, curve)| slope[*column] += step * curve);
            }
        }
    }
    weights.into_iter().map(|weight| weight as f32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of 100 examples without the feature `without` are so, and of 100 with it `with` are.
    fn fit(without: usize, with: usize, direction: i8) -> Vec<f32> {
        let group = |value: f32, count: usize| {
            (0..100).map(move |place| Example {
                features: [(0, 1.0), (1, value)].into_iter().collect(),
                start: 0.0,
                is_so: place < count,
                importance: 1.0,
            })
        };
        let terms = [0, direction].map(|direction| Term { direction, shrinkage: 1e-6 });
        solve(&group(0.0, without).chain(group(1.0, with)).collect::<Vec<_>>(), &terms)
    }

    #[test]
    fn it_finds_the_log_odds() {
        let weights = fit(20, 80, 0);
        assert!((weights[0] - 0.25_f32.ln()).abs() < 0.01 && (weights[1] - 16_f32.ln()).abs() < 0.01, "{weights:?}");
    }

    #[test]
    fn a_weight_stays_on_its_side_of_zero() {
        let weights = fit(20, 80, -1);
        assert!(weights[0].abs() < 0.01 && weights[1] == 0.0, "{weights:?}");
    }
}
