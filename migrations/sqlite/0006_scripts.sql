-- Games in JavaScript. Every version is kept for good, since games are replayed by the one they began with.
CREATE TABLE script_sources (
    hash BLOB NOT NULL PRIMARY KEY, -- the SHA-256 of `source`
    source BLOB NOT NULL -- rules.js, byte for byte
) STRICT;

CREATE TABLE script_versions (
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    hash BLOB NOT NULL,
    boards TEXT, -- JSON: how its leaderboards are named and ordered
    manifest TEXT NOT NULL, -- JSON: its fields, so that a server need not run it to know them
    PRIMARY KEY (kind, version)
) STRICT;

CREATE TABLE script_kinds (
    kind TEXT NOT NULL PRIMARY KEY,
    version INTEGER NOT NULL, -- the newest
    retired INTEGER NOT NULL -- it takes no new games
) STRICT;

CREATE TABLE script_files (
    kind TEXT NOT NULL,
    name TEXT NOT NULL, -- board.js, board.css or art.svg
    content BLOB NOT NULL,
    PRIMARY KEY (kind, name)
) STRICT;
