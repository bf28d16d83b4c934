//! The plot of a player's scores or ratings.

use maud::{Markup, html};

use super::parts::number;

/// Plots ratings as bars from a floor a little under the lowest rating, since none comes near 0.
pub(super) fn ratings(ratings: &[i64]) -> Markup {
    const MARGIN: i64 = 50;
    bars("Ratings", ratings, ratings.iter().min().map_or(0, |lowest| lowest - MARGIN))
}

pub(super) fn scores(scores: &[i64]) -> Markup {
    bars("Scores", scores, 0)
}

/// Plots one bar for each value, oldest first. The plot stretches to any width, so its labels are outside it.
fn bars(what: &str, scores: &[i64], floor: i64) -> Markup {
    const HEIGHT: f64 = 100.0;
    const FEWEST_SLOTS: usize = 20;
    let best = scores.iter().copied().max().unwrap_or(0);
    let summary = format!("{what}, oldest first: {}", scores.iter().map(i64::to_string).collect::<Vec<_>>().join(", "));
    html! {
        figure.score-plot {
            figcaption.muted { "Best: " (number(best)) }
            svg viewBox={ "0 0 " (scores.len().max(FEWEST_SLOTS) * 10) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label=(summary) {
                @for (index, &score) in scores.iter().enumerate() {
                    @let height = (HEIGHT * (score - floor) as f64 / (best - floor).max(1) as f64).max(1.0);
                    rect.best[score == best] x=(index * 10 + 1) y=(HEIGHT - height) width="8" height=(height) { title { (number(score)) } }
                }
            }
        }
    }
}
