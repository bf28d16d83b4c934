-- Long options, such as a large map, are stored once however many games have them.
CREATE TABLE shared_options (
    hash bytea PRIMARY KEY, -- the SHA-256 of `options`
    options text NOT NULL -- JSON
);

ALTER TABLE games ADD COLUMN options_hash bytea; -- if set, `options` is empty

-- Players whose entries are being hidden, shown or deleted, a few at a time.
CREATE TABLE rank_updates (
    player uuid PRIMARY KEY,
    action text NOT NULL, -- 'hide', 'show' or 'delete'
    from_list text COLLATE "C" NOT NULL -- the lists before this one are done
);

-- Copies of the game's, so that a player's games are filtered by an index.
ALTER TABLE seats ADD COLUMN kind text COLLATE "C", ADD COLUMN status text COLLATE "C";
UPDATE seats SET (kind, status) = (SELECT kind, status FROM games WHERE id = game);

CREATE INDEX seats_by_game ON seats (game) WHERE game IS NOT NULL;
CREATE INDEX seats_by_kind ON seats (player, kind, game) WHERE kind IS NOT NULL;
CREATE INDEX seats_by_status ON seats (player, status, game) WHERE status IS NOT NULL;

CREATE FUNCTION copy_status_to_seats() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE seats SET status = new.status WHERE game = new.id;
    RETURN NULL;
END $$;

CREATE TRIGGER game_status_changed AFTER UPDATE OF status ON games
    FOR EACH ROW WHEN (new.status <> old.status) EXECUTE FUNCTION copy_status_to_seats();

-- During an upgrade, a server of the release before still adds seats without these columns.
CREATE FUNCTION fill_seat() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    SELECT kind, status INTO new.kind, new.status FROM games WHERE id = new.game;
    RETURN new;
END $$;

CREATE TRIGGER seat_added BEFORE INSERT ON seats FOR EACH ROW WHEN (new.kind IS NULL) EXECUTE FUNCTION fill_seat();
