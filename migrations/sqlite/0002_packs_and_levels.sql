CREATE TABLE packs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    author TEXT,
    level_count INTEGER NOT NULL,
    uploader BLOB, -- NULL for a built-in pack
    created_at INTEGER NOT NULL -- 0 for a built-in pack
) STRICT, WITHOUT ROWID;

CREATE INDEX packs_by_age ON packs (created_at, id);
CREATE INDEX packs_by_kind ON packs (kind, created_at, id);

-- A level is named by its content, so it is stored once however many packs hold it.
CREATE TABLE levels (
    id TEXT NOT NULL PRIMARY KEY,
    kind TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    map TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE pack_levels (
    pack TEXT NOT NULL,
    number INTEGER NOT NULL,
    level TEXT NOT NULL,
    title TEXT,
    author TEXT,
    created_at INTEGER NOT NULL, -- the pack's
    PRIMARY KEY (pack, number)
) STRICT, WITHOUT ROWID;

CREATE INDEX pack_levels_by_level ON pack_levels (level, created_at, pack, number);

CREATE TABLE solved (
    player BLOB NOT NULL,
    level TEXT NOT NULL,
    PRIMARY KEY (player, level)
) STRICT, WITHOUT ROWID;
