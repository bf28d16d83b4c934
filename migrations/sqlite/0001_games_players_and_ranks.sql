-- Ids are the 16 bytes of a UUID. Times are milliseconds since 1970.

CREATE TABLE players (
    id BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT UNIQUE, -- the name case-folded under NFKC; NULL once the player has left
    bot INTEGER NOT NULL,
    banned INTEGER NOT NULL DEFAULT FALSE,
    token_hash BLOB, -- NULL once the player has left
    next_token_hash BLOB -- takes over when it is first used
) STRICT, WITHOUT ROWID;

CREATE TABLE games (
    id BLOB NOT NULL PRIMARY KEY,
    -- `version` and `updated_at` tell of the last chunk; the journal may hold later entries.
    version INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    status TEXT NOT NULL,
    wake_at INTEGER, -- when the server must next act by itself
    struck INTEGER NOT NULL DEFAULT FALSE, -- an admin has taken its entries off the leaderboards
    kind TEXT NOT NULL,
    rules INTEGER NOT NULL,
    seed BLOB NOT NULL,
    seed_chosen INTEGER NOT NULL,
    creator BLOB NOT NULL,
    created_at INTEGER NOT NULL,
    room TEXT,
    level TEXT, -- JSON: the level's place in its pack
    options TEXT NOT NULL -- JSON
) STRICT;

CREATE INDEX games_by_kind ON games (kind, id);
CREATE INDEX games_by_status ON games (status, id);
CREATE INDEX games_by_kind_and_status ON games (kind, status, id);
CREATE INDEX games_by_room ON games (room, id) WHERE room IS NOT NULL;
CREATE UNIQUE INDEX games_open_in_room ON games (room) WHERE room IS NOT NULL AND status <> 'finished';
CREATE INDEX games_by_idleness ON games (updated_at) WHERE status <> 'finished';
CREATE INDEX games_by_wake ON games (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE seats (
    player BLOB NOT NULL,
    game BLOB NOT NULL,
    PRIMARY KEY (player, game)
) STRICT, WITHOUT ROWID;

-- Runs of history entries, never changed once written. `turnkeep history` shows them readably.
CREATE TABLE chunks (
    game BLOB NOT NULL,
    first_version INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (game, first_version)
) STRICT;

-- One row for each group commit, until its entries are all in chunks.
CREATE TABLE journal (
    number INTEGER PRIMARY KEY,
    pieces BLOB NOT NULL
) STRICT;

CREATE TABLE boards (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX boards_by_kind ON boards (kind, id);

-- A list is one board, period and `per`. Rows are added and deleted, never updated.
CREATE TABLE ranks (
    list TEXT NOT NULL,
    hidden INTEGER NOT NULL, -- while the player is banned
    key BLOB NOT NULL, -- sorts as the list does: metrics, finish, game, player
    player BLOB NOT NULL,
    metrics BLOB NOT NULL,
    PRIMARY KEY (list, hidden, key)
) STRICT, WITHOUT ROWID;

CREATE INDEX ranks_by_player ON ranks (player, list);

-- How many visible rows lie from `start` up to the next span of the same level, so that a rank is
-- a short sum. Each span of level 1 starts where one of level 0 does.
CREATE TABLE spans (
    list TEXT NOT NULL,
    level INTEGER NOT NULL,
    start BLOB NOT NULL,
    size INTEGER NOT NULL,
    capacity INTEGER NOT NULL,
    PRIMARY KEY (list, level, start)
) STRICT, WITHOUT ROWID;

CREATE INDEX spans_to_split ON spans (level) WHERE size > capacity;

CREATE TRIGGER rank_added AFTER INSERT ON ranks WHEN NOT new.hidden
BEGIN
    INSERT INTO spans VALUES (new.list, 0, x'', 0, 256), (new.list, 1, x'', 0, 16384) ON CONFLICT DO NOTHING;
    UPDATE spans SET size = size + 1 WHERE list = new.list AND level = 0
        AND start = (SELECT max(start) FROM spans WHERE list = new.list AND level = 0 AND start <= new.key);
    UPDATE spans SET size = size + 1 WHERE list = new.list AND level = 1
        AND start = (SELECT max(start) FROM spans WHERE list = new.list AND level = 1 AND start <= new.key);
END;

CREATE TRIGGER rank_deleted AFTER DELETE ON ranks WHEN NOT old.hidden
BEGIN
    UPDATE spans SET size = size - 1 WHERE list = old.list AND level = 0
        AND start = (SELECT max(start) FROM spans WHERE list = old.list AND level = 0 AND start <= old.key);
    UPDATE spans SET size = size - 1 WHERE list = old.list AND level = 1
        AND start = (SELECT max(start) FROM spans WHERE list = old.list AND level = 1 AND start <= old.key);
    DELETE FROM spans WHERE list = old.list AND level = 0 AND size = 0
        AND start = (SELECT max(start) FROM spans WHERE list = old.list AND level = 0 AND start <= old.key)
        AND start <> (SELECT max(start) FROM spans WHERE list = old.list AND level = 1 AND start <= old.key);
END;
