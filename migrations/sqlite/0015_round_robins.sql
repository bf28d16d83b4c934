ALTER TABLE contests ADD COLUMN format TEXT NOT NULL DEFAULT 'deals'; -- or 'round_robin'

-- A game of a round robin that has begun. Once the contest has closed, the row outlives its game.
CREATE TABLE pairings (
    game BLOB NOT NULL PRIMARY KEY,
    contest TEXT NOT NULL,
    first_seat BLOB NOT NULL,
    second_seat BLOB NOT NULL,
    points INTEGER -- those of the first seat; NULL until the game has ended with places
) STRICT, WITHOUT ROWID;
CREATE INDEX pairings_by_first_seat ON pairings (contest, first_seat, second_seat);
CREATE INDEX pairings_by_second_seat ON pairings (contest, second_seat);
