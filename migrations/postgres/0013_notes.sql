-- What a player wrote beside a move. It is kept out of the chunks, so that an erasure can delete it.
CREATE TABLE notes (
    game uuid NOT NULL,
    version bigint NOT NULL,
    player uuid NOT NULL,
    note bytea NOT NULL, -- UTF-8, since text cannot hold NUL
    PRIMARY KEY (game, version)
);
CREATE INDEX notes_by_player ON notes (player, game, version);
