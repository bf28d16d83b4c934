ALTER TABLE contests ADD COLUMN format text NOT NULL DEFAULT 'deals'; -- or 'round_robin'

-- A game of a round robin that has begun. Once the contest has closed, the row outlives its game.
CREATE TABLE pairings (
    game uuid PRIMARY KEY,
    contest text COLLATE "C" NOT NULL,
    first_seat uuid NOT NULL,
    second_seat uuid NOT NULL,
    points bigint -- those of the first seat; NULL until the game has ended with places
);
CREATE INDEX pairings_by_first_seat ON pairings (contest, first_seat, second_seat);
CREATE INDEX pairings_by_second_seat ON pairings (contest, second_seat);
