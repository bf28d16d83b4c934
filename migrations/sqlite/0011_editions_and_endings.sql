-- The rules of the script runtime that a version was uploaded under, and keeps.
ALTER TABLE script_versions ADD COLUMN edition INTEGER NOT NULL DEFAULT 1;

-- A script's game whose last entry holds no final state gets a row here when it is first read.
CREATE TABLE endings (
    game BLOB NOT NULL PRIMARY KEY,
    entry BLOB NOT NULL -- a chunk of that entry, with its final snapshot
) STRICT;
