//! The leaderboards of a script for one player, and their ids.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::manifest::Manifest;
use super::options::{ID_FORM, Options, is_id, is_name, spelling};
use crate::engine::text::quoted;
use crate::engine::{Help, Leaderboard, Metric, Unranked, interned, ratings};

pub(super) const SCORE: &str = "score";
pub(super) const MOVES: &str = "moves";
pub(super) const TIME: &str = "time";
const ASSISTED: &str = "assisted";
const MAX_METRICS: usize = 8;

/// The leaderboards that one version of a script declares. This is stored, since a leaderboard outlives its version.
#[derive(Serialize, Deserialize)]
pub(crate) struct Leaderboards {
    /// Each option that has `oneOf`, with the spellings of its values.
    choices: Vec<(String, Vec<String>)>,
    season: Option<String>,
    order: Vec<String>,
    /// Whether the order has the server's metric `time`, and not a script's own of that name.
    #[serde(default)]
    pub(super) is_by_clock: bool,
}

impl Leaderboards {
    /// Reads the leaderboards that a script's manifest declares; `None` if it has none.
    pub(super) fn of(manifest: &Manifest, is_timed: bool) -> Result<Option<Self>, String> {
        let (order, season) = match &manifest.leaderboard {
            Some(ranking) => (ranking.order.clone(), ranking.season.as_ref().map(spelling)),
            None if manifest.score.is_some() && manifest.seats().1 == 1 => {
                (vec![format!("-{SCORE}"), MOVES.into()], None)
            }
            None => return Ok(None),
        };
        if !(1..=MAX_METRICS).contains(&order.len()) {
            return Err(format!(
                "leaderboard.order: must name 1 to {MAX_METRICS} metrics, as in [\"-score\", \"moves\"]"
            ));
        }
        let has_metrics = manifest.leaderboard.as_ref().is_some_and(|ranking| ranking.metrics.is_some());
        let names: Vec<_> = order.iter().map(|metric| metric.strip_prefix('-').unwrap_or(metric)).collect();
        for (index, &name) in names.iter().enumerate() {
            let flaw = match name {
                _ if !is_name(name) => "is not 1 to 32 letters, digits and underscores",
                _ if names[..index].contains(&name) => "stands twice",
                SCORE if manifest.score.is_none() => "needs the function `score`",
                SCORE | MOVES => continue,
                TIME if is_timed => continue,
                _ if has_metrics => continue,
                _ => "needs the function `leaderboard.metrics` to return it",
            };
            return Err(format!("leaderboard.order: {} {flaw}", quoted(name)));
        }
        if season.as_deref().is_some_and(|season| !is_id(season)) {
            return Err(format!("leaderboard.season: must be {ID_FORM}"));
        }
        let choices = manifest
            .options
            .iter()
            .filter_map(|(name, option)| Some((name.clone(), option.one_of.as_ref()?.iter().map(spelling).collect())));
        let is_by_clock = is_timed && names.contains(&TIME);
        let boards = Self { choices: choices.collect(), season, order, is_by_clock };
        if boards.has_an_id_like(&[vec![&ratings::BOARD_SUFFIX[1..]]]) {
            return Err(
                "leaderboard: the id ID.rating is kept for ratings; rename the season or the option's value".into()
            );
        }
        Ok(Some(boards))
    }

    /// The id of the leaderboard that a game of `kind` with the options `chosen` plays for.
    pub(super) fn id_for(
        &self,
        kind: &str,
        options: &Options,
        chosen: &Map<String, Value>,
        help: Help,
    ) -> Result<String, Unranked> {
        let mut parts = vec![kind.to_owned()];
        for (option, value) in options.declared.values().zip(chosen.values()) {
            match option.one_of {
                Some(_) => parts.push(spelling(value)),
                None if *value != option.default => return Err(Unranked::CustomRules),
                None => {}
            }
        }
        parts.extend(self.season.clone());
        parts.extend((help.undone || help.assisted).then(|| ASSISTED.into()));
        Ok(parts.join("."))
    }

    /// The words that can stand in each part of a leaderboard's id, after the kind.
    fn pattern(&self, is_assisted: bool) -> Vec<Vec<&str>> {
        let choices = self.choices.iter().map(|(_, values)| values.iter().map(String::as_str).collect());
        let endings = self.season.as_deref().into_iter().chain(is_assisted.then_some(ASSISTED));
        choices.chain(endings.map(|part| vec![part])).collect()
    }

    fn has_an_id_like(&self, other: &[Vec<&str>]) -> bool {
        [false, true].map(|is_assisted| self.pattern(is_assisted)).iter().any(|own| {
            own.len() == other.len()
                && own.iter().zip(other).all(|(own, other)| own.iter().any(|part| other.contains(part)))
        })
    }

    /// Describes the leaderboard whose id has `parts` after the kind, if the script has it. `name` is the game's.
    pub(crate) fn board(&self, name: &str, parts: &[&str]) -> Option<Leaderboard> {
        if !self.has_an_id_like(&parts.iter().map(|&part| vec![part]).collect::<Vec<_>>()) {
            return None;
        }
        let labels =
            self.choices.iter().map(|(option, _)| option.as_str()).chain(self.season.as_ref().map(|_| "season"));
        let labels = labels.map(Some).chain([None]);
        let details = parts.iter().zip(labels).map(|(part, label)| match label {
            // "hard" explains itself, and "9" or "true" does not.
            Some(label) if label == "season" || part.parse::<Value>().is_ok() => format!(", {label} {part}"),
            _ => format!(", {part}"),
        });
        let metrics = self.order.iter().map(|metric| match metric.strip_prefix('-') {
            Some(name) => Metric::More(interned::text(name)),
            None => Metric::Fewer(interned::text(metric)),
        });
        let board = Leaderboard::of_games(format!("{name}{}", details.collect::<String>()), interned::metrics(metrics));
        Some(Leaderboard { is_by_clock: self.is_by_clock, ..board })
    }

    /// What the leaderboards rank first, in words, if a game that is resigned at once is best at that.
    pub(super) fn won_by_resigning(&self) -> Option<&'static str> {
        match &*self.order[0] {
            MOVES => Some("fewest moves"),
            TIME if self.is_by_clock => Some("least time"),
            _ => None,
        }
    }

    /// Refuses a version that orders a leaderboard in another way than an `earlier` version did.
    pub(crate) fn check_follows(&self, earlier: &Self) -> Result<(), String> {
        let shares_an_id =
            || [false, true].iter().any(|&is_assisted| self.has_an_id_like(&earlier.pattern(is_assisted)));
        let shares_boards = self.season == earlier.season || shares_an_id();
        if self.order == earlier.order && self.is_by_clock != earlier.is_by_clock && shares_boards {
            return Err(
                "leaderboard.order: `time` is the server's clock, but an earlier version ranks by its own metric \
                of that name; set a new `leaderboard.season`"
                    .into(),
            );
        }
        if self.order != earlier.order && shares_boards {
            return Err(format!(
                "leaderboard.order: an earlier version ranks by {:?}; to change that, set a new `leaderboard.season`",
                earlier.order
            ));
        }
        Ok(())
    }
}
