//! The plot of a player's scores or ratings.

use maud::{Markup, html};

use super::parts::number;

const HEIGHT: i64 = 100;
const SLOT_WIDTH: usize = 10;
const FEWEST_SLOTS: usize = 20;

/// Plots ratings as a line on a labelled scale. Bars would suggest that the scale begins at 0.
pub(super) fn ratings(ratings: &[i64]) -> Markup {
    const STEP: i64 = 100;
    let (Some(lowest), Some(highest)) = (ratings.iter().min(), ratings.iter().max()) else { return html! {} };
    let (floor, ceiling) = ((lowest - 1).div_euclid(STEP) * STEP, (highest.div_euclid(STEP) + 1) * STEP);
    let place = |(index, rating): (usize, &i64)| {
        format!("{} {}", index * SLOT_WIDTH + SLOT_WIDTH / 2, HEIGHT * (ceiling - rating) / (ceiling - floor))
    };
    let places: Vec<_> = ratings.iter().enumerate().map(place).collect();
    let marks = html! {
        path d={ "M" (places.join("L")) } {}
        @for (place, &rating) in places.iter().zip(ratings) { path.dot d={ "M" (place) "h0" } { title { (number(rating)) } } }
    };
    plot("Ratings", ratings, (floor, ceiling), marks)
}

/// Plots scores as bars from 0.
pub(super) fn scores(scores: &[i64]) -> Markup {
    let best = scores.iter().copied().max().unwrap_or(0);
    let marks = html! {
        @for (index, &score) in scores.iter().enumerate() {
            @let height = (HEIGHT as f64 * score as f64 / best.max(1) as f64).max(1.0);
            rect.best[score == best] x=(index * SLOT_WIDTH + 1) y=(HEIGHT as f64 - height) width=(SLOT_WIDTH - 2) height=(height) { title { (number(score)) } }
        }
    };
    plot("Scores", scores, (0, best.max(1)), marks)
}

/// Frames the marks of some values, oldest first. The plot stretches to any width, so its labels are outside it.
fn plot(what: &str, values: &[i64], (floor, ceiling): (i64, i64), marks: Markup) -> Markup {
    let summary = format!("{what}, oldest first: {}", values.iter().map(i64::to_string).collect::<Vec<_>>().join(", "));
    html! {
        figure.score-plot {
            figcaption.muted { "Best: " (number(values.iter().copied().max().unwrap_or(0))) }
            div.scale.muted aria-hidden="true" { span { (number(ceiling)) } span { (number(floor)) } }
            svg viewBox={ "0 0 " (values.len().max(FEWEST_SLOTS) * SLOT_WIDTH) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label=(summary) { (marks) }
        }
    }
}
