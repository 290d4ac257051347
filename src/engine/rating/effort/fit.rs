//! Derives [`FITTED`] from players' times, and cross-validates the method.
//!
//! Run `cargo test --lib effort::fit -- --ignored --nocapture` to see the figures.

use std::collections::BTreeMap;

use super::players::{Offer, simulate};
use super::{FITTED, Weights, score};
use crate::engine::board::Puzzle;
use crate::engine::statistics::spearman;
use crate::engine::testing::shared_text;

/// Round figures to start from.
const PRIOR: [u32; 4] = [50, 25, 50, 100];
/// The fit is pulled towards the prior as if the log of each weight had this standard deviation.
/// The times come from one app and mostly easy puzzles, so they should not have the last word.
const PRIOR_SPREAD: f64 = 0.35;
const FOLDS: usize = 10;

struct Game {
    /// Each distinct step of the simulation, and how often it was faced.
    offers: Vec<(Offer, u64)>,
    log_time: f64,
}

impl Game {
    fn parse(line: &str) -> Self {
        let fields: Vec<_> = line.split(',').collect();
        let mut offers = BTreeMap::new();
        let puzzle = Puzzle::new(fields[1].parse().unwrap()).unwrap();
        simulate(&puzzle, |offer| *offers.entry(offer).or_default() += 1);
        Self {
            offers: offers.into_iter().collect(),
            log_time: fields[2].parse::<f64>().unwrap().ln(),
        }
    }

    fn total(&self, [line, naked, other, round]: [u32; 4]) -> u64 {
        let weights = Weights { line, naked, other, round };
        self.offers.iter().map(|&(offer, count)| u64::from(weights.cost(offer)) * count).sum()
    }
}

fn pearson(xs: &[f64], ys: &[f64]) -> f64 {
    let centred = |values: &[f64]| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter().map(|value| value - mean).collect::<Vec<_>>()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (xs, ys) = (centred(xs), centred(ys));
    dot(&xs, &ys) / (dot(&xs, &xs) * dot(&ys, &ys)).sqrt()
}

/// Minus twice the log posterior of a straight line from log cost to log time, up to a constant.
fn loss(games: &[&Game], weights: [u32; 4]) -> f64 {
    let (costs, times): (Vec<_>, Vec<_>) =
        games.iter().map(|game| ((game.total(weights) as f64).ln(), game.log_time)).unzip();
    let strain =
        |(weight, prior)| ((f64::from(weight) / f64::from(prior)).ln() / PRIOR_SPREAD).powi(2);
    games.len() as f64 * (1.0 - pearson(&costs, &times).powi(2)).ln()
        + weights.into_iter().zip(PRIOR).map(strain).sum::<f64>()
}

/// Walks downhill from the prior, one weight at a time, in ever smaller strides.
fn fit(games: &[&Game]) -> [u32; 4] {
    let (mut best, mut lowest) = (PRIOR, loss(games, PRIOR));
    for stride in [8, 3, 1] {
        let mut before = None;
        while before.replace(best) != Some(best) {
            for (index, change) in (0..4).flat_map(|index| [(index, stride), (index, -stride)]) {
                let mut weights = best;
                weights[index] = weights[index].saturating_add_signed(change).max(1);
                let loss = loss(games, weights);
                if loss < lowest {
                    (best, lowest) = (weights, loss);
                }
            }
        }
    }
    best
}

#[test]
#[ignore = "reads ../shared"]
fn the_weights_come_from_players_times_and_survive_cross_validation() {
    let games: Vec<_> =
        shared_text("corpora/human-times.csv").lines().skip(1).map(Game::parse).collect();
    let folds: [_; FOLDS] = std::array::from_fn(|fold| {
        let others = games.iter().enumerate().filter(|(index, _)| index % FOLDS != fold);
        fit(&others.map(|(_, game)| game).collect::<Vec<_>>())
    });
    let unseen =
        games.iter().zip(folds.iter().cycle()).map(|(game, &weights)| score(game.total(weights)));
    let cases = unseen.zip(&games).map(|(score, game)| ([score, game.log_time], 1.0));
    let correlation = spearman(&cases.collect::<Vec<_>>()).unwrap();
    let [line, naked, other, round] = fit(&games.iter().collect::<Vec<_>>());
    let weights = Weights { line, naked, other, round };
    println!("{weights:?}, cross-validated Spearman {correlation:.3}");
    assert_eq!(weights, FITTED);
    assert!(correlation > 0.82);
}
