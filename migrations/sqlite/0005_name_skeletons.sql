-- What a name looks like. Both are NULL until a server has computed them.
ALTER TABLE players ADD COLUMN name_skeleton TEXT;
ALTER TABLE players ADD COLUMN name_is_ascii INTEGER;

-- Not unique: ASCII names may share a skeleton, and so may any that are stored already.
CREATE INDEX players_by_skeleton ON players (name_skeleton, name_is_ascii) WHERE name_key IS NOT NULL;
