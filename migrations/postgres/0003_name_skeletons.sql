-- What a name looks like. Both are NULL until a server has computed them.
ALTER TABLE players ADD COLUMN name_skeleton text COLLATE "C", ADD COLUMN name_is_ascii boolean;

-- Not unique: ASCII names may share a skeleton, and so may any that are stored already.
CREATE INDEX players_by_skeleton ON players (name_skeleton, name_is_ascii) WHERE name_key IS NOT NULL;

-- During an upgrade, a server that knows nothing of skeletons may still rename a player.
CREATE FUNCTION clear_name_skeleton() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.name_skeleton := NULL;
    NEW.name_is_ascii := NULL;
    RETURN NEW;
END $$;

CREATE TRIGGER renamed BEFORE UPDATE OF name ON players FOR EACH ROW EXECUTE FUNCTION clear_name_skeleton();
