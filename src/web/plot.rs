//! The plot of a player's scores.

use maud::{Markup, html};

use super::parts::number;

/// One bar for each score, oldest first. It stretches to any width, so its labels are outside it.
pub(super) fn scores(scores: &[i64]) -> Markup {
    const HEIGHT: f64 = 100.0;
    const FEWEST_SLOTS: usize = 20;
    let best = scores.iter().copied().max().unwrap_or(0);
    let summary = format!("Scores, oldest first: {}", scores.iter().map(i64::to_string).collect::<Vec<_>>().join(", "));
    html! {
        figure.score-plot {
            figcaption.muted { "Best: " (number(best)) }
            svg viewBox={ "0 0 " (scores.len().max(FEWEST_SLOTS) * 10) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label=(summary) {
                @for (index, &score) in scores.iter().enumerate() {
                    @let height = (HEIGHT * score as f64 / best.max(1) as f64).max(1.0);
                    rect.best[score == best] x=(index * 10 + 1) y=(HEIGHT - height) width="8" height=(height) { title { (number(score)) } }
                }
            }
        }
    }
}
