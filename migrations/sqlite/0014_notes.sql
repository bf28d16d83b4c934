-- What a player wrote beside a move. It is kept out of the chunks, so that an erasure can delete it.
CREATE TABLE notes (
    game BLOB NOT NULL,
    version INTEGER NOT NULL,
    player BLOB NOT NULL,
    note BLOB NOT NULL, -- UTF-8
    PRIMARY KEY (game, version)
) STRICT;
CREATE INDEX notes_by_player ON notes (player, game, version);
