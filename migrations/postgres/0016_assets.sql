-- The pictures, sounds and fonts of games in JavaScript.
CREATE TABLE script_assets (
    kind text COLLATE "C" NOT NULL,
    path text COLLATE "C" NOT NULL, -- within the game's assets/
    hash bytea NOT NULL, -- the SHA-256 of `content`
    content bytea NOT NULL,
    PRIMARY KEY (kind, path)
);
