-- The tables of the SQLite schema, without its journal. Times are milliseconds since 1970. Text that
-- is sorted has the collation "C", which orders it as SQLite does, whatever the database's locale.
--
-- `WHERE first_column IS NOT NULL` keeps an index from statements that do not name that column. While
-- a table is small, the planner would otherwise scan it whole, and keep that plan as the table grows.

CREATE TABLE players (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    name_key text COLLATE "C" UNIQUE, -- the name case-folded under NFKC; NULL once the player has left
    bot boolean NOT NULL,
    banned boolean NOT NULL DEFAULT FALSE,
    token_hash bytea, -- NULL once the player has left
    next_token_hash bytea -- takes over when it is first used
);

-- Most moves change only `version`. It is in no index and pages keep room, so a row stays on its page.
CREATE TABLE games (
    id uuid PRIMARY KEY,
    version bigint NOT NULL,
    updated_at bigint NOT NULL, -- may lag; the timers correct it when the game seems idle
    status text COLLATE "C" NOT NULL,
    wake_at bigint, -- when a server must next act by itself
    struck boolean NOT NULL DEFAULT FALSE, -- an admin has taken its entries off the leaderboards
    kind text COLLATE "C" NOT NULL,
    rules bigint NOT NULL,
    seed bytea NOT NULL,
    seed_chosen boolean NOT NULL,
    creator uuid NOT NULL,
    created_at bigint NOT NULL,
    room text COLLATE "C",
    level text, -- JSON: the level's place in its pack
    options text NOT NULL -- JSON
) WITH (fillfactor = 80);

CREATE INDEX games_by_kind ON games (kind, id) WHERE kind IS NOT NULL;
CREATE INDEX games_by_status ON games (status, id) WHERE status IS NOT NULL;
CREATE INDEX games_by_kind_and_status ON games (kind, status, id) WHERE kind IS NOT NULL;
CREATE INDEX games_by_room ON games (room, id) WHERE room IS NOT NULL;
CREATE UNIQUE INDEX games_open_in_room ON games (room) WHERE room IS NOT NULL AND status <> 'finished';
CREATE INDEX games_by_idleness ON games (updated_at) WHERE status <> 'finished';
CREATE INDEX games_by_wake ON games (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE seats (
    player uuid NOT NULL,
    game uuid NOT NULL,
    PRIMARY KEY (player, game)
);

-- The entries of one write, never changed. The key decides between writes that build on one version.
CREATE TABLE chunks (
    game uuid NOT NULL,
    first_version bigint NOT NULL,
    entries bytea NOT NULL,
    PRIMARY KEY (game, first_version)
);

-- The solution that an unfinished puzzle's hints follow.
CREATE TABLE plans (
    game uuid PRIMARY KEY,
    version bigint NOT NULL, -- where it starts
    moves text NOT NULL -- one to a line
);

CREATE TABLE boards (
    id text COLLATE "C" PRIMARY KEY,
    kind text COLLATE "C" NOT NULL
);

CREATE INDEX boards_by_kind ON boards (kind, id) WHERE kind IS NOT NULL;

-- A list is one board, period and `per`. Rows are added and deleted, never updated.
CREATE TABLE ranks (
    list text COLLATE "C" NOT NULL,
    hidden boolean NOT NULL, -- while the player is banned
    key bytea NOT NULL, -- sorts as the list does: metrics, finish, game, player
    player uuid NOT NULL,
    metrics bytea NOT NULL,
    PRIMARY KEY (list, hidden, key)
);

CREATE INDEX ranks_by_player ON ranks (player, list, hidden, key) WHERE player IS NOT NULL;

-- How many visible rows lie from `start` up to the next span of the same level, so that a rank is
-- a short sum. Each span of level 1 starts where one of level 0 does.
CREATE TABLE spans (
    list text COLLATE "C" NOT NULL,
    level bigint NOT NULL,
    start bytea NOT NULL,
    size bigint NOT NULL,
    capacity bigint NOT NULL,
    PRIMARY KEY (list, level, start)
) WITH (fillfactor = 50);

CREATE FUNCTION span_start(list text, level bigint, key bytea) RETURNS bytea STABLE LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT start FROM spans WHERE spans.list = $1 AND spans.level = $2 AND start <= $3 ORDER BY start DESC LIMIT 1);
END $$;

-- Once for each statement: counting a ban row by row would update one span thousands of times.
CREATE FUNCTION count_ranks() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO spans SELECT DISTINCT list, level, ''::bytea, 0, capacity
        FROM changed, (VALUES (0, 256), (1, 16384)) AS levels (level, capacity) WHERE NOT hidden
        ON CONFLICT DO NOTHING;
    END IF;
    UPDATE spans SET size = size + CASE TG_OP WHEN 'INSERT' THEN count ELSE -count END
    FROM (
        SELECT list, level, span_start(list, level, key) AS start, count(*)
        FROM changed, (VALUES (0), (1)) AS levels (level) WHERE NOT hidden GROUP BY 1, 2, 3
    ) AS touched
    WHERE (spans.list, spans.level, spans.start) = (touched.list, touched.level, touched.start);
    IF TG_OP = 'DELETE' THEN
        DELETE FROM spans USING (SELECT DISTINCT list, span_start(list, 0, key) AS start FROM changed WHERE NOT hidden) AS touched
        WHERE (spans.list, level, spans.start) = (touched.list, 0, touched.start)
            AND size = 0 AND spans.start <> span_start(spans.list, 1, spans.start);
    END IF;
    RETURN NULL;
END $$;

CREATE INDEX spans_to_split ON spans (level) WHERE size > capacity;

CREATE TRIGGER ranks_added AFTER INSERT ON ranks REFERENCING NEW TABLE AS changed EXECUTE FUNCTION count_ranks();
CREATE TRIGGER ranks_deleted AFTER DELETE ON ranks REFERENCING OLD TABLE AS changed EXECUTE FUNCTION count_ranks();

CREATE TABLE packs (
    id text COLLATE "C" PRIMARY KEY,
    kind text COLLATE "C" NOT NULL,
    name text NOT NULL,
    author text,
    level_count bigint NOT NULL,
    uploader uuid, -- NULL for a built-in pack
    created_at bigint NOT NULL -- 0 for a built-in pack
);

CREATE INDEX packs_by_age ON packs (created_at, id);
CREATE INDEX packs_by_kind ON packs (kind, created_at, id) WHERE kind IS NOT NULL;

-- A level is named by its content, so it is stored once however many packs hold it.
CREATE TABLE levels (
    id text COLLATE "C" PRIMARY KEY,
    kind text NOT NULL,
    width bigint NOT NULL,
    height bigint NOT NULL,
    map text NOT NULL -- JSON
);

CREATE TABLE pack_levels (
    pack text COLLATE "C" NOT NULL,
    number bigint NOT NULL,
    level text COLLATE "C" NOT NULL,
    title text,
    author text,
    created_at bigint NOT NULL, -- the pack's
    PRIMARY KEY (pack, number)
);

CREATE INDEX pack_levels_by_level ON pack_levels (level, created_at, pack, number) WHERE level IS NOT NULL;

CREATE TABLE solved (
    player uuid NOT NULL,
    level text COLLATE "C" NOT NULL,
    PRIMARY KEY (player, level)
);
