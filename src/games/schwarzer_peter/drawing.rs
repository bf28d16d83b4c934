//! Draws a view of Schwarzer Peter as text.

use super::View;
use crate::Seat;

/// Draws the table as text, going round from the seat after the viewer's, which puts the viewer at the bottom.
pub(super) fn draw(view: &View, viewer: Option<Seat>, names: &[&str]) -> String {
    let seats = view.hand_sizes.len();
    let top = viewer.map_or(0, |seat| seat + 1);
    let places = (top..top + seats).map(|place| place % seats);
    places.map(|seat| draw_seat(view, seat, viewer == Some(seat), names[seat])).collect::<Vec<_>>().join("\n")
}

fn draw_seat(view: &View, seat: Seat, is_viewer: bool, name: &str) -> String {
    let you = if is_viewer { " (you)" } else { "" };
    let note = match Some(seat) {
        seat if seat == view.loser => ", the loser",
        seat if seat == view.draw_from => ", to be drawn from",
        _ => "",
    };
    let hand = match (&view.hand, view.hand_sizes[seat]) {
        (_, 0) => "out".to_owned(),
        (Some(own), _) if is_viewer => own.iter().map(|card| format!("[{card}]")).collect::<Vec<_>>().join(" "),
        (_, size) => vec!["[##]"; size].join(" "),
    };
    let pairs: Vec<_> = view.pairs[seat].iter().map(|pair| pair.join("+")).collect();
    let pairs = if pairs.is_empty() { "none".to_owned() } else { pairs.join(" ") };
    format!("{seat}: {name}{you}{note}\n   pairs  {pairs}\n   hand   {hand}\n")
}
