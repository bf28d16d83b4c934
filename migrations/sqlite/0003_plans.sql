-- The solution that an unfinished puzzle's hints follow, so that they never go round in a circle.
CREATE TABLE plans (
    game BLOB NOT NULL PRIMARY KEY,
    version INTEGER NOT NULL, -- where it starts
    moves TEXT NOT NULL -- one to a line
) STRICT;
