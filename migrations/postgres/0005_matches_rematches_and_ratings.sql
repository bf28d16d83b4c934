ALTER TABLE games ADD COLUMN match_key bytea; -- at a table that matching opened: a hash of its kind and options
ALTER TABLE games ADD COLUMN rematch_of uuid;

-- These decide the race between two who would open the same table.
CREATE UNIQUE INDEX games_waiting_for_match ON games (match_key) WHERE match_key IS NOT NULL AND status = 'waiting';
CREATE UNIQUE INDEX games_open_as_rematch ON games (rematch_of) WHERE rematch_of IS NOT NULL AND status <> 'finished';
CREATE INDEX games_by_rematch ON games (rematch_of, id) WHERE rematch_of IS NOT NULL;

-- Where matching has seated a player, until that game is finished.
CREATE TABLE match_seats (
    player uuid NOT NULL,
    match_key bytea NOT NULL,
    game uuid NOT NULL,
    asked_at bigint NOT NULL,
    PRIMARY KEY (player, match_key)
);

CREATE INDEX match_seats_by_game ON match_seats (game);

-- Never updated or deleted. A player's rating is that of their last row.
CREATE TABLE rating_changes (
    player uuid NOT NULL,
    kind text COLLATE "C" NOT NULL,
    number bigint NOT NULL, -- counts the player's rated games of this kind, from 1
    game uuid NOT NULL,
    finished_at bigint NOT NULL,
    place bigint NOT NULL,
    mu_before double precision NOT NULL,
    sigma_before double precision NOT NULL,
    mu double precision NOT NULL,
    sigma double precision NOT NULL,
    PRIMARY KEY (player, kind, number)
);

CREATE UNIQUE INDEX rating_changes_by_game ON rating_changes (game, player);

CREATE TABLE ratings (
    player uuid NOT NULL,
    kind text COLLATE "C" NOT NULL,
    number bigint NOT NULL, -- of the player's last change
    PRIMARY KEY (player, kind)
);
