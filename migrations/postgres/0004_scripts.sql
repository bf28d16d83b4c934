-- Games in JavaScript. Every version is kept for good, since games are replayed by the one they began with.
CREATE TABLE script_sources (
    hash bytea NOT NULL PRIMARY KEY, -- the SHA-256 of `source`
    source bytea NOT NULL -- rules.js, byte for byte
);

CREATE TABLE script_versions (
    kind text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    hash bytea NOT NULL,
    boards text, -- JSON: how its leaderboards are named and ordered
    manifest text NOT NULL, -- JSON: its fields, so that a server need not run it to know them
    PRIMARY KEY (kind, version)
);

CREATE TABLE script_kinds (
    kind text COLLATE "C" NOT NULL PRIMARY KEY,
    version bigint NOT NULL, -- the newest
    retired boolean NOT NULL -- it takes no new games
);

CREATE TABLE script_files (
    kind text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL, -- board.js, board.css or art.svg
    content bytea NOT NULL,
    PRIMARY KEY (kind, name)
);
