//! How well an entrant does in a game on average, and how sure a contest can be of that.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The quantile of the normal distribution that leaves 2.5% above it.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct Estimate {
    /// The mean for a game of the points, or of the first metric after `deals`. Null without a game.
    mean: Option<f64>,
    /// The mean's 95% confidence interval, as `[low, high]`. Null without a game.
    #[schema(value_type = Option<Vec<f64>>)]
    interval: Option<[f64; 2]>,
}

/// The number of values, their mean, and the half-width of Student's interval for a single value.
#[derive(Clone, Copy)]
struct Sample {
    count: f64,
    mean: f64,
    margin: f64,
}

impl Sample {
    fn of(values: &[i64]) -> Self {
        let (count, values) = (values.len(), values.iter().map(|&value| value as f64));
        let mean = values.clone().sum::<f64>() / count as f64;
        let squares: f64 = values.map(|value| (value - mean) * (value - mean)).sum();
        let margin = if count < 2 { 0.0 } else { student(count - 1) * (squares / (count - 1) as f64).sqrt() };
        Self { count: count as f64, mean, margin }
    }
}

/// The quantile of Student's distribution that leaves 2.5% above it. Past the table, a series is within 0.003.
fn student(degrees: usize) -> f64 {
    let step = 1.0 / degrees as f64;
    let series = Z + step * (2.3723 + step * (2.8225 + step * 2.5558));
    [12.706, 4.303, 3.182, 2.776].get(degrees - 1).copied().unwrap_or(series)
}

impl Estimate {
    /// Wilson's interval for a round robin's row, which has a width even after nothing but wins.
    pub(crate) fn of_points(values: &[i64]) -> Self {
        let &[points, wins, draws, losses] = values else { return Self::default() };
        let games = (wins + draws + losses) as f64;
        if games == 0.0 {
            return Self::default();
        }
        let (mean, pull) = (points as f64 / games, Z * Z / games);
        let margin = (pull * (mean * (2.0 - mean) + pull)).sqrt();
        let [low, high] = [-margin, margin].map(|margin| (mean + pull + margin) / (1.0 + pull));
        Self { mean: Some(mean), interval: Some([low.clamp(0.0, mean), high.clamp(mean, 2.0)]) }
    }

    /// Student's interval for each row's values. A single value has no spread, so it takes that of all the rows' values.
    pub(crate) fn of_rows(rows: &[Vec<i64>]) -> Vec<Self> {
        let all = Sample::of(&rows.concat());
        let estimate = |values: &Vec<i64>| {
            let Sample { count, mean, margin } = Sample::of(values);
            let margin = if values.len() == 1 { all.margin } else { margin / count.sqrt() };
            Self { mean: Some(mean), interval: Some([mean - margin, mean + margin]) }
        };
        rows.iter().map(|values| if values.is_empty() { Self::default() } else { estimate(values) }).collect()
    }

    /// Whether two estimates differ by no more than the order of a sum can make them.
    pub(crate) fn is_near(self, other: Self) -> bool {
        let [own, other] = [self, other].map(|estimate| estimate.figures().unwrap_or([f64::MAX; 3]));
        own.into_iter().zip(other).all(|(own, other)| (own - other).abs() <= 1e-9 * (1.0 + other.abs()))
    }

    /// The mean and the two ends of its interval.
    pub(crate) fn figures(self) -> Option<[f64; 3]> {
        self.mean.zip(self.interval).map(|(mean, [low, high])| [mean, low, high])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(estimate: Estimate) -> Option<[f64; 3]> {
        estimate.figures().map(|figures| figures.map(|figure| (figure * 100.0).round() / 100.0))
    }

    #[test]
    fn intervals_are_those_of_the_tables() {
        assert_eq!(rounded(Estimate::of_points(&[12, 6, 0, 0])), Some([2.0, 1.22, 2.0]));
        assert_eq!(rounded(Estimate::of_points(&[10, 5, 0, 5])), Some([1.0, 0.47, 1.53]));
        assert_eq!(rounded(Estimate::of_points(&[0; 4])), None);
        let rows = Estimate::of_rows(&[vec![1, 2, 3], vec![], vec![6]]);
        let expected = [Some([2.0, -0.48, 4.48]), None, Some([6.0, -0.87, 12.87])];
        assert_eq!(Vec::from_iter(rows.into_iter().map(rounded)), expected);
        assert!((student(5) - 2.571).abs() < 0.004 && (student(30) - 2.042).abs() < 0.001);
    }
}
