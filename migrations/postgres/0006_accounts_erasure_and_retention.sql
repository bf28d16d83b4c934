ALTER TABLE players ADD COLUMN name_locked boolean NOT NULL DEFAULT FALSE;
ALTER TABLE players ADD COLUMN signed_in boolean NOT NULL DEFAULT FALSE; -- has a row in `identities`

-- A player's first session stays in the player's own row, and has the player's id. Once it has ended,
-- `token_hash` is NULL there, so only `name_key` says whether a player has left.
CREATE TABLE sessions (
    player uuid NOT NULL,
    session uuid NOT NULL,
    token_hash bytea NOT NULL,
    next_token_hash bytea, -- takes over when it is first used
    PRIMARY KEY (player, session)
);

CREATE TABLE link_codes (
    player uuid PRIMARY KEY,
    session uuid NOT NULL, -- the one that asked for it
    hash bytea NOT NULL UNIQUE,
    expires_at bigint NOT NULL
);

-- After an erasure only `hash` and `was_banned` are left.
CREATE TABLE identities (
    hash bytea PRIMARY KEY, -- of issuer and subject, keyed by a row of `server_values`
    player uuid,
    issuer text, -- empty for the operator's own backend
    subject text,
    was_banned boolean NOT NULL
);
CREATE INDEX identities_by_player ON identities (player) WHERE player IS NOT NULL;

-- The sign-ins that have come back from the provider, so that none comes back twice.
CREATE TABLE used_sign_ins (
    expires_at bigint NOT NULL,
    state text COLLATE "C" NOT NULL,
    PRIMARY KEY (expires_at, state)
);

-- Written once, and shared by all servers.
CREATE TABLE server_values (
    name text COLLATE "C" PRIMARY KEY,
    value bytea NOT NULL
);

-- Erased players whose seats, or with `purge` whose games and packs too, are being removed.
CREATE TABLE erasures (
    player uuid PRIMARY KEY,
    purge boolean NOT NULL
);

ALTER TABLE packs ADD COLUMN hidden boolean NOT NULL DEFAULT FALSE; -- its uploader is banned, or being purged
ALTER TABLE packs ADD COLUMN name_key text COLLATE "C"; -- the name case-folded; NULL until a server has computed it
ALTER TABLE packs ADD COLUMN bytes bigint NOT NULL DEFAULT 0; -- what it counts towards its uploader's quota
UPDATE packs SET
    hidden = EXISTS (SELECT 1 FROM players WHERE players.id = uploader AND banned),
    bytes = (SELECT coalesce(sum(octet_length(map) + 100), 0) FROM pack_levels JOIN levels ON levels.id = level WHERE pack = packs.id);
UPDATE packs SET uploader = NULL WHERE EXISTS (SELECT 1 FROM players WHERE players.id = uploader AND name_key IS NULL);
DELETE FROM solved WHERE player IN (SELECT id FROM players WHERE name_key IS NULL);
CREATE INDEX packs_by_uploader ON packs (uploader, created_at, id) WHERE uploader IS NOT NULL;
CREATE INDEX packs_by_name ON packs (name_key);

-- The levels that a pack's numbers held before its owner replaced them.
CREATE TABLE former_levels (
    pack text COLLATE "C" NOT NULL,
    number bigint NOT NULL,
    level text COLLATE "C" NOT NULL,
    PRIMARY KEY (pack, number, level)
);
CREATE INDEX former_levels_by_level ON former_levels (level) WHERE level IS NOT NULL;

-- The title of an uploaded level is read from its pack, so that it goes when the pack does.
UPDATE games SET level = (level::jsonb - 'title')::text WHERE level NOT LIKE '%-starter","number":%';

-- When it was finished, which for an abandoned game is later than its last entry. NULL in those that already are.
ALTER TABLE games ADD COLUMN finished_at bigint;

-- Set in a finished game that is on no leaderboard and changed no rating. Retention counts from it.
ALTER TABLE games ADD COLUMN unranked_since bigint;
-- It starts now, since `updated_at` may be long before the finish. The join has no index to use.
SET LOCAL enable_hashjoin = on;
SET LOCAL enable_seqscan = on;
UPDATE games SET unranked_since = extract(epoch FROM now()) * 1000
WHERE status = 'finished' AND wake_at IS NULL
    AND NOT EXISTS (SELECT FROM rating_changes WHERE game = id)
    AND NOT EXISTS (
        SELECT FROM ranks WHERE list LIKE '%/all/g' AND substr(key, length(key) - 31, 16) = uuid_send(id));
CREATE INDEX games_to_discard ON games (unranked_since) WHERE unranked_since IS NOT NULL;
CREATE INDEX games_by_options ON games (options_hash) WHERE options_hash IS NOT NULL;

-- Each list of players gets a twin for people (`/h`) and one for programs (`/b`).
INSERT INTO ranks (list, hidden, key, player, metrics)
SELECT substr(list, 1, length(list) - 1) || CASE WHEN bot THEN 'b' ELSE 'h' END, hidden, key, player, metrics
FROM ranks JOIN players ON id = player WHERE list LIKE '%/p';
UPDATE rank_updates SET from_list = '';

-- Counts the writes to what servers cache: packs and contests.
CREATE TABLE revision (
    id bigint PRIMARY KEY,
    number bigint NOT NULL
);
INSERT INTO revision VALUES (1, 0);
