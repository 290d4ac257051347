//! Statistics of ratings and measures.

/// Spearman's rank correlation of pairs that each stand for a number of cases. Ties share their
/// mean rank. `None` if either side never varies.
pub fn spearman(cases: &[([f64; 2], f64)]) -> Option<f64> {
    let total: f64 = cases.iter().map(|&(_, weight)| weight).sum();
    let [xs, ys] = [0, 1].map(|side| {
        let mut order: Vec<_> = (0..cases.len()).collect();
        order.sort_by(|&a, &b| cases[a].0[side].total_cmp(&cases[b].0[side]));
        let (mut from_middle, mut below) = (vec![0.0; cases.len()], 0.0);
        for ties in order.chunk_by(|&a, &b| cases[a].0[side] == cases[b].0[side]) {
            let weight: f64 = ties.iter().map(|&case| cases[case].1).sum();
            ties.iter().for_each(|&case| from_middle[case] = below + (weight - total) / 2.0);
            below += weight;
        }
        from_middle
    });
    let product = |a: &[f64], b: &[f64]| -> f64 {
        cases.iter().zip(a).zip(b).map(|((&(_, weight), a), b)| weight * a * b).sum()
    };
    Some(product(&xs, &ys) / (product(&xs, &xs) * product(&ys, &ys)).sqrt())
        .filter(|rho| rho.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tied_cases_share_their_rank() {
        // The ranks are 1.5, 1.5, 3, 4 and 1.5, 1.5, 4, 3.
        let cases = [([1.0, 1.0], 2.0), ([2.0, 9.0], 1.0), ([7.0, 3.0], 1.0)];
        assert!((spearman(&cases).unwrap() - 3.5 / 4.5).abs() < 1e-12);
        assert_eq!(spearman(&[([17.0, 1.0], 5.0), ([17.0, 2.0], 3.0)]), None);
    }
}
