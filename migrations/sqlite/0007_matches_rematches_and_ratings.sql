ALTER TABLE games ADD COLUMN match_key BLOB; -- at a table that matching opened: a hash of its kind and options
ALTER TABLE games ADD COLUMN rematch_of BLOB;

-- These decide the race between two who would open the same table.
CREATE UNIQUE INDEX games_waiting_for_match ON games (match_key) WHERE match_key IS NOT NULL AND status = 'waiting';
CREATE UNIQUE INDEX games_open_as_rematch ON games (rematch_of) WHERE rematch_of IS NOT NULL AND status <> 'finished';
CREATE INDEX games_by_rematch ON games (rematch_of, id) WHERE rematch_of IS NOT NULL;

-- Where matching has seated a player, until that game is finished.
CREATE TABLE match_seats (
    player BLOB NOT NULL,
    match_key BLOB NOT NULL,
    game BLOB NOT NULL,
    asked_at INTEGER NOT NULL,
    PRIMARY KEY (player, match_key)
) STRICT, WITHOUT ROWID;

CREATE INDEX match_seats_by_game ON match_seats (game);

-- Never updated or deleted. A player's rating is that of their last row.
CREATE TABLE rating_changes (
    player BLOB NOT NULL,
    kind TEXT NOT NULL,
    number INTEGER NOT NULL, -- counts the player's rated games of this kind, from 1
    game BLOB NOT NULL,
    finished_at INTEGER NOT NULL,
    place INTEGER NOT NULL,
    mu_before REAL NOT NULL,
    sigma_before REAL NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    PRIMARY KEY (player, kind, number)
) STRICT, WITHOUT ROWID;

CREATE UNIQUE INDEX rating_changes_by_game ON rating_changes (game, player);

CREATE TABLE ratings (
    player BLOB NOT NULL,
    kind TEXT NOT NULL,
    number INTEGER NOT NULL, -- of the player's last change
    PRIMARY KEY (player, kind)
) STRICT, WITHOUT ROWID;
