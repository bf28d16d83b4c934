-- Long options, such as a large map, are stored once however many games have them.
CREATE TABLE shared_options (
    hash BLOB NOT NULL PRIMARY KEY, -- the SHA-256 of `options`
    options TEXT NOT NULL -- JSON
) STRICT;

ALTER TABLE games ADD COLUMN options_hash BLOB; -- if set, `options` is empty

-- Players whose entries are being hidden, shown or deleted, a few at a time.
CREATE TABLE rank_updates (
    player BLOB PRIMARY KEY,
    action TEXT NOT NULL, -- 'hide', 'show' or 'delete'
    from_list TEXT NOT NULL -- the lists before this one are done
) STRICT, WITHOUT ROWID;

-- Copies of the game's, so that a player's games are filtered by an index.
ALTER TABLE seats ADD COLUMN kind TEXT;
ALTER TABLE seats ADD COLUMN status TEXT;
UPDATE seats SET (kind, status) = (SELECT kind, status FROM games WHERE id = game);

CREATE INDEX seats_by_game ON seats (game);
CREATE INDEX seats_by_kind ON seats (player, kind, game);
CREATE INDEX seats_by_status ON seats (player, status, game);

CREATE TRIGGER game_status_changed AFTER UPDATE OF status ON games WHEN new.status <> old.status
BEGIN
    UPDATE seats SET status = new.status WHERE game = new.id;
END;
