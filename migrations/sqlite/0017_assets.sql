-- The pictures, sounds and fonts of games in JavaScript.
CREATE TABLE script_assets (
    kind TEXT NOT NULL,
    path TEXT NOT NULL, -- within the game's assets/
    hash BLOB NOT NULL, -- the SHA-256 of `content`, and before it so that it is read without it
    content BLOB NOT NULL,
    PRIMARY KEY (kind, path)
) STRICT;
