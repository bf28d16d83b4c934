-- A single contest, a repeating one, or a period of that which someone has entered.
CREATE TABLE contests (
    id TEXT PRIMARY KEY,
    series TEXT NOT NULL, -- for a period, the id of the repeating contest; otherwise its own
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    repeat TEXT, -- 'day' or 'week'
    secret BLOB NOT NULL, -- the seeds follow from it
    entry TEXT NOT NULL,
    deals INTEGER NOT NULL,
    opens_at INTEGER NOT NULL,
    closes_at INTEGER, -- NULL in a repeating contest itself
    rules INTEGER, -- NULL until the first entry
    checked_rules INTEGER NOT NULL, -- the version that was the newest when it was made
    metrics TEXT NOT NULL, -- JSON: those of the kind's first leaderboard
    stage TEXT NOT NULL -- 'open', 'closing' while its games are being ended, 'closed' or 'deleting'
) STRICT, WITHOUT ROWID;
CREATE INDEX contests_by_deadline ON contests (closes_at, id);
CREATE INDEX contests_by_series ON contests (series, closes_at, id);
CREATE INDEX contests_by_stage ON contests (stage, closes_at);

-- A row serves its own deal, and the later ones up to the next row.
CREATE TABLE contest_deals (
    series TEXT NOT NULL,
    number INTEGER NOT NULL,
    options TEXT NOT NULL, -- JSON, with a level's map
    level TEXT, -- JSON: the level's place in its pack
    PRIMARY KEY (series, number)
) STRICT;

CREATE TABLE contest_entrants (
    series TEXT NOT NULL,
    player BLOB NOT NULL,
    PRIMARY KEY (series, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX contest_entrants_by_player ON contest_entrants (player);

-- The identities of players who entered a contest that is still open, and were then erased.
CREATE TABLE erased_entrants (
    contest TEXT NOT NULL,
    identity BLOB NOT NULL,
    PRIMARY KEY (contest, identity)
) STRICT, WITHOUT ROWID;

ALTER TABLE games ADD COLUMN contest TEXT;
ALTER TABLE games ADD COLUMN deal INTEGER;
-- This decides the race between two requests for one deal.
CREATE UNIQUE INDEX games_by_deal ON games (creator, contest, deal) WHERE contest IS NOT NULL;
CREATE INDEX games_by_contest ON games (contest, id) WHERE contest IS NOT NULL;
CREATE INDEX games_open_in_contest ON games (contest) WHERE contest IS NOT NULL AND status <> 'finished';
