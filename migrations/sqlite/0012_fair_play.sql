ALTER TABLE games ADD COLUMN deal_seed BLOB; -- that of the set-up, in a contest whose games have their own luck
ALTER TABLE games ADD COLUMN listed INTEGER NOT NULL DEFAULT FALSE; -- strangers are shown it while it waits
ALTER TABLE games ADD COLUMN unrated TEXT; -- why a finished game that played for ratings changed none

ALTER TABLE players ADD COLUMN made_by_admin INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE players ADD COLUMN keeps_attempts INTEGER NOT NULL DEFAULT FALSE; -- erased, but for their contests' games

ALTER TABLE contests ADD COLUMN assists INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE contests ADD COLUMN own_luck INTEGER; -- NULL until the first entry
-- A contest that has opened keeps its terms.
UPDATE contests SET own_luck = FALSE
WHERE closes_at IS NOT NULL AND (rules IS NOT NULL OR opens_at <= unixepoch() * 1000);

-- Whether the change is the mean over the opponents, and not their sum.
ALTER TABLE rating_changes ADD COLUMN is_mean INTEGER NOT NULL DEFAULT FALSE;

-- Kept until the game has finished.
CREATE TABLE guest_seats (
    game BLOB NOT NULL,
    player BLOB NOT NULL,
    address BLOB NOT NULL, -- a keyed hash
    PRIMARY KEY (game, player)
) STRICT, WITHOUT ROWID;

-- Kept until the day is over.
CREATE TABLE opponents (
    day INTEGER NOT NULL, -- since 1970, in UTC
    player BLOB NOT NULL,
    opponent BLOB NOT NULL, -- a player's id, or the keyed hash of guests' address
    is_rated INTEGER NOT NULL,
    games INTEGER NOT NULL,
    PRIMARY KEY (day, player, opponent, is_rated)
) STRICT, WITHOUT ROWID;

-- Those whose seat the table's first player has freed. Kept until the game has finished.
CREATE TABLE barred_players (
    game BLOB NOT NULL,
    player BLOB NOT NULL,
    PRIMARY KEY (game, player)
) STRICT, WITHOUT ROWID;

-- When a server was last known to take moves.
CREATE TABLE heartbeat (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL
) STRICT;

CREATE TABLE outages (
    began INTEGER PRIMARY KEY,
    ended INTEGER NOT NULL
) STRICT;
