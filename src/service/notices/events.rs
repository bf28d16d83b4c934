//! Which writes cause notices, and what those say. Names are added only as a notice is sent.

use std::time::Duration;

use serde_json::{Value, json};

use crate::engine::text::quoted;
use crate::engine::{NoticeId, PlayerId, Position, Status, Timestamp};
use crate::store::{Effect, Lingering, NewNotice, Telling, Turn};

pub(crate) const NOTICE_AFTER: Duration = Duration::from_mins(2);

const STARTED: &str = "game.started";
const FINISHED: &str = "game.finished";
const TURN: &str = "game.turn";
const CLOSED: &str = "contest.closed";
const FOR_WEBHOOKS: [&str; 3] = [FINISHED, TURN, CLOSED];

#[derive(Clone)]
pub(crate) struct Events {
    /// The types of event that go to the webhook; none without one.
    hooked: Vec<&'static str>,
    /// How long a turn lasts before it gets its notice.
    pub(super) notice_after: Duration,
}

impl Default for Events {
    fn default() -> Self {
        Self { hooked: Vec::new(), notice_after: NOTICE_AFTER }
    }
}

impl Events {
    /// Reads the operator's choice of events for the webhook, in which none stands for all.
    pub(crate) fn new(has_webhook: bool, chosen: &[String], notice_after: Duration) -> Result<Self, String> {
        if notice_after < Duration::from_secs(1) {
            return Err("--notice-after must be a second or more".into());
        }
        let chosen: Vec<_> = chosen.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).collect();
        if let Some(unknown) = chosen.iter().find(|name| !FOR_WEBHOOKS.contains(name)) {
            return Err(format!("--webhook-events takes {FINISHED}, {TURN} and {CLOSED}, not {}", quoted(unknown)));
        }
        let is_hooked = |name: &&str| has_webhook && (chosen.is_empty() || chosen.contains(name));
        Ok(Self { hooked: FOR_WEBHOOKS.into_iter().filter(is_hooked).collect(), notice_after })
    }

    /// The notices of a write that takes a game from the status `before` to `position`. `actor` has asked for the write,
    /// and learns of it from the answer.
    pub(in crate::service) fn of_write(
        &self,
        before: Status,
        position: &Position,
        actor: Option<PlayerId>,
        now: Timestamp,
    ) -> impl Iterator<Item = Effect> {
        let notices = match position.status() {
            status if status == before => Vec::new(),
            Status::Waiting => Vec::new(),
            Status::Active => {
                let has_waited = position.game().origin.created_at + self.notice_after <= now;
                self.to_table(position, has_waited, actor, (STARTED, "The game has begun."), now)
            }
            Status::Finished => {
                let mut notices = self.to_table(position, false, actor, (FINISHED, "The game is over."), now);
                notices.extend(self.finish_to_webhook(position, now));
                notices
            }
        };
        notices.into_iter().map(Effect::Notice)
    }

    /// The notices of those turns at a table that have lasted long enough, and have had none.
    pub(super) fn of_lingering(&self, table: Lingering, now: Timestamp) -> Telling {
        let (mut notices, mut until) = (Vec::new(), table.told_until);
        let is_due = |turn: &&Turn| table.told_until < turn.since && turn.since <= now - self.notice_after;
        for &Turn { player, since, deadline } in table.turns.iter().filter(is_due) {
            let (game, kind) = (table.id, &table.kind);
            let data = || Some(json!({"game": game, "kind": kind, "player": player, "deadline": deadline}));
            notices.extend(self.to_webhook(TURN, Some(player), now, data));
            let message =
                json!({"type": TURN, "game": game, "kind": kind, "body": "It is your turn.", "deadline": deadline});
            notices.push(to_browsers(player, &message, now));
            until = until.max(since);
        }
        Telling { table, until, notices }
    }

    pub(in crate::service) fn of_closing(&self, contest: &str, now: Timestamp) -> Option<NewNotice> {
        self.to_webhook(CLOSED, None, now, || Some(json!({"contest": contest})))
    }

    /// A push message for each player at a table who may be away: because it is slow, or because they `have_waited`.
    fn to_table(
        &self,
        position: &Position,
        have_waited: bool,
        actor: Option<PlayerId>,
        (event, body): (&str, &str),
        now: Timestamp,
    ) -> Vec<NewNotice> {
        let game = position.game();
        let is_slow = || {
            let bank = game.setup.bank_and_increment().map(|(bank, _)| bank);
            game.setup.turn_time().into_iter().chain(bank).all(|time| time > self.notice_after)
        };
        if game.seats() == 1 || !(have_waited || is_slow()) {
            return Vec::new();
        }
        let message = json!({"type": event, "game": game.origin.id, "kind": game.about().id, "body": body});
        let seated = position.occupants().enumerate().filter(|(seat, _)| !position.retired().contains(seat));
        let others = seated.filter_map(|(_, player)| player).filter(|&player| Some(player) != actor);
        others.map(|player| to_browsers(player, &message, now)).collect()
    }

    fn finish_to_webhook(&self, position: &Position, now: Timestamp) -> Option<NewNotice> {
        let game = position.game();
        let only_player = (game.seats() == 1).then_some(game.origin.creator);
        self.to_webhook(FINISHED, only_player, now, || {
            if only_player.is_some() && position.plays_for().unwrap_or_default().is_empty() {
                return None;
            }
            let seated = |(seat, id): (_, Option<_>)| {
                json!({"seat": seat, "id": id, "server_bot": id.is_none(), "retired": position.retired().contains(&seat)})
            };
            Some(json!({
                "game": game.origin.id,
                "kind": game.about().id,
                "outcome": position.outcome(),
                "score": position.score(),
                "places": position.places(),
                "players": Vec::from_iter(position.occupants().enumerate().map(seated)),
                "contest": game.origin.contest.as_ref().map(|contest| &contest.id),
            }))
        })
    }

    fn to_webhook(
        &self,
        event: &str,
        player: Option<PlayerId>,
        at: Timestamp,
        data: impl FnOnce() -> Option<Value>,
    ) -> Option<NewNotice> {
        let data = self.hooked.contains(&event).then(data)??;
        let body = json!({"type": event, "timestamp": at, "data": data}).to_string();
        Some(NewNotice { id: NoticeId::generate(), is_push: false, player, body, at })
    }
}

fn to_browsers(player: PlayerId, message: &Value, at: Timestamp) -> NewNotice {
    NewNotice { id: NoticeId::generate(), is_push: true, player: Some(player), body: message.to_string(), at }
}
