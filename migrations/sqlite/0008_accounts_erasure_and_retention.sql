ALTER TABLE players ADD COLUMN name_locked INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE players ADD COLUMN signed_in INTEGER NOT NULL DEFAULT FALSE; -- has a row in `identities`

-- A player's first session stays in the player's own row, and has the player's id. Once it has ended,
-- `token_hash` is NULL there, so only `name_key` says whether a player has left.
CREATE TABLE sessions (
    player BLOB NOT NULL,
    session BLOB NOT NULL,
    token_hash BLOB NOT NULL,
    next_token_hash BLOB, -- takes over when it is first used
    PRIMARY KEY (player, session)
) STRICT, WITHOUT ROWID;

CREATE TABLE link_codes (
    player BLOB PRIMARY KEY,
    session BLOB NOT NULL, -- the one that asked for it
    hash BLOB NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- After an erasure only `hash` and `was_banned` are left.
CREATE TABLE identities (
    hash BLOB PRIMARY KEY, -- of issuer and subject, keyed by a row of `server_values`
    player BLOB,
    issuer TEXT, -- empty for the operator's own backend
    subject TEXT,
    was_banned INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX identities_by_player ON identities (player) WHERE player IS NOT NULL;

-- The sign-ins that have come back from the provider, so that none comes back twice.
CREATE TABLE used_sign_ins (
    expires_at INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (expires_at, state)
) STRICT, WITHOUT ROWID;

-- Written once, and shared by all servers.
CREATE TABLE server_values (
    name TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT, WITHOUT ROWID;

-- Erased players whose seats, or with `purge` whose games and packs too, are being removed.
CREATE TABLE erasures (
    player BLOB PRIMARY KEY,
    purge INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

ALTER TABLE packs ADD COLUMN hidden INTEGER NOT NULL DEFAULT FALSE; -- its uploader is banned, or being purged
ALTER TABLE packs ADD COLUMN name_key TEXT; -- the name case-folded; NULL until a server has computed it
ALTER TABLE packs ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0; -- what it counts towards its uploader's quota
UPDATE packs SET
    hidden = EXISTS (SELECT 1 FROM players WHERE players.id = uploader AND banned),
    bytes = (SELECT coalesce(sum(octet_length(map) + 100), 0) FROM pack_levels JOIN levels ON levels.id = level WHERE pack = packs.id);
UPDATE packs SET uploader = NULL WHERE EXISTS (SELECT 1 FROM players WHERE players.id = uploader AND name_key IS NULL);
DELETE FROM solved WHERE player IN (SELECT id FROM players WHERE name_key IS NULL);
CREATE INDEX packs_by_uploader ON packs (uploader, created_at, id) WHERE uploader IS NOT NULL;
CREATE INDEX packs_by_name ON packs (name_key);

-- The levels that a pack's numbers held before its owner replaced them.
CREATE TABLE former_levels (
    pack TEXT NOT NULL,
    number INTEGER NOT NULL,
    level TEXT NOT NULL,
    PRIMARY KEY (pack, number, level)
) STRICT, WITHOUT ROWID;
CREATE INDEX former_levels_by_level ON former_levels (level);

-- The title of an uploaded level is read from its pack, so that it goes when the pack does.
UPDATE games SET level = json_remove(level, '$.title')
WHERE CASE WHEN json_valid(level) THEN level ->> 'pack' NOT LIKE '%-starter' END;

-- When it was finished, which for an abandoned game is later than its last entry. NULL in those that already are.
ALTER TABLE games ADD COLUMN finished_at INTEGER;

-- Set in a finished game that is on no leaderboard and changed no rating. Retention counts from it.
ALTER TABLE games ADD COLUMN unranked_since INTEGER;
UPDATE games SET unranked_since = updated_at
WHERE status = 'finished' AND wake_at IS NULL AND id NOT IN (
    SELECT substr(key, -32, 16) FROM ranks WHERE list LIKE '%/all/g' UNION SELECT game FROM rating_changes);
CREATE INDEX games_to_discard ON games (unranked_since) WHERE unranked_since IS NOT NULL;
CREATE INDEX games_by_options ON games (options_hash) WHERE options_hash IS NOT NULL;

-- Each list of players gets a twin for people (`/h`) and one for programs (`/b`).
INSERT INTO ranks (list, hidden, key, player, metrics)
SELECT substr(list, 1, length(list) - 1) || CASE WHEN bot THEN 'b' ELSE 'h' END, hidden, key, player, metrics
FROM ranks JOIN players ON id = player WHERE list LIKE '%/p';
UPDATE rank_updates SET from_list = '';
