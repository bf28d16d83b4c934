ALTER TABLE games ADD COLUMN deal_seed bytea; -- that of the set-up, in a contest whose games have their own luck
ALTER TABLE games ADD COLUMN listed boolean NOT NULL DEFAULT FALSE; -- strangers are shown it while it waits
ALTER TABLE games ADD COLUMN unrated text; -- why a finished game that played for ratings changed none

ALTER TABLE players ADD COLUMN made_by_admin boolean NOT NULL DEFAULT FALSE;
ALTER TABLE players ADD COLUMN keeps_attempts boolean NOT NULL DEFAULT FALSE; -- erased, but for their contests' games

ALTER TABLE contests ADD COLUMN assists boolean NOT NULL DEFAULT FALSE;
ALTER TABLE contests ADD COLUMN own_luck boolean; -- NULL until the first entry
-- A contest that has opened keeps its terms.
UPDATE contests SET own_luck = FALSE
WHERE closes_at IS NOT NULL AND (rules IS NOT NULL OR opens_at <= extract(epoch FROM now()) * 1000);

-- Whether the change is the mean over the opponents, and not their sum.
ALTER TABLE rating_changes ADD COLUMN is_mean boolean NOT NULL DEFAULT FALSE;

-- Kept until the game has finished.
CREATE TABLE guest_seats (
    game uuid NOT NULL,
    player uuid NOT NULL,
    address bytea NOT NULL, -- a keyed hash
    PRIMARY KEY (game, player)
);

-- Kept until the day is over.
CREATE TABLE opponents (
    day bigint NOT NULL, -- since 1970, in UTC
    player uuid NOT NULL,
    opponent bytea NOT NULL, -- a player's id, or the keyed hash of guests' address
    is_rated boolean NOT NULL,
    games bigint NOT NULL,
    PRIMARY KEY (day, player, opponent, is_rated)
);

-- Those whose seat the table's first player has freed. Kept until the game has finished.
CREATE TABLE barred_players (
    game uuid NOT NULL,
    player uuid NOT NULL,
    PRIMARY KEY (game, player)
);

-- When a server was last known to take moves.
CREATE TABLE heartbeat (
    id bigint PRIMARY KEY,
    at bigint NOT NULL
);

CREATE TABLE outages (
    began bigint PRIMARY KEY,
    ended bigint NOT NULL
);
