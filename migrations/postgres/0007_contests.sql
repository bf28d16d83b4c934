-- A single contest, a repeating one, or a period of that which someone has entered.
CREATE TABLE contests (
    id text COLLATE "C" PRIMARY KEY,
    series text COLLATE "C" NOT NULL, -- for a period, the id of the repeating contest; otherwise its own
    name text NOT NULL,
    kind text NOT NULL,
    repeat text, -- 'day' or 'week'
    secret bytea NOT NULL, -- the seeds follow from it
    entry text NOT NULL,
    deals bigint NOT NULL,
    opens_at bigint NOT NULL,
    closes_at bigint, -- NULL in a repeating contest itself
    rules bigint, -- NULL until the first entry
    checked_rules bigint NOT NULL, -- the version that was the newest when it was made
    metrics text NOT NULL, -- JSON: those of the kind's first leaderboard
    stage text COLLATE "C" NOT NULL -- 'open', 'closing' while its games are being ended, 'closed' or 'deleting'
);
CREATE INDEX contests_by_deadline ON contests (closes_at, id);
CREATE INDEX contests_by_series ON contests (series, closes_at, id) WHERE series IS NOT NULL;
CREATE INDEX contests_by_stage ON contests (stage, closes_at) WHERE stage IS NOT NULL;

-- A row serves its own deal, and the later ones up to the next row.
CREATE TABLE contest_deals (
    series text COLLATE "C" NOT NULL,
    number bigint NOT NULL,
    options text NOT NULL, -- JSON, with a level's map
    level text, -- JSON: the level's place in its pack
    PRIMARY KEY (series, number)
);

CREATE TABLE contest_entrants (
    series text COLLATE "C" NOT NULL,
    player uuid NOT NULL,
    PRIMARY KEY (series, player)
);
CREATE INDEX contest_entrants_by_player ON contest_entrants (player) WHERE player IS NOT NULL;

-- The identities of players who entered a contest that is still open, and were then erased.
CREATE TABLE erased_entrants (
    contest text COLLATE "C" NOT NULL,
    identity bytea NOT NULL,
    PRIMARY KEY (contest, identity)
);

ALTER TABLE games ADD COLUMN contest text COLLATE "C";
ALTER TABLE games ADD COLUMN deal bigint;
-- This decides the race between two requests for one deal.
CREATE UNIQUE INDEX games_by_deal ON games (creator, contest, deal) WHERE contest IS NOT NULL;
CREATE INDEX games_by_contest ON games (contest, id) WHERE contest IS NOT NULL;
CREATE INDEX games_open_in_contest ON games (contest) WHERE contest IS NOT NULL AND status <> 'finished';
