-- The games of a week or a month are read from the lists of its days.
DELETE FROM spans WHERE list LIKE '%/w____-__-__/g' OR list LIKE '%/m____-__-__/g';
DELETE FROM ranks WHERE list LIKE '%/w____-__-__/g' OR list LIKE '%/m____-__-__/g';

-- Finished games that still have a row of `chunks` for each write.
CREATE TABLE games_to_fold (
    game uuid PRIMARY KEY,
    after bigint NOT NULL DEFAULT 0 -- the rows that start at or before this version are done
);
INSERT INTO games_to_fold SELECT id FROM games WHERE status = 'finished';

CREATE FUNCTION list_for_folding() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO games_to_fold VALUES (new.id) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE TRIGGER game_finished AFTER UPDATE OF status ON games
    FOR EACH ROW WHEN (new.status = 'finished' AND old.status <> 'finished') EXECUTE FUNCTION list_for_folding();
