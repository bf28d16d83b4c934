ALTER TABLE games ADD COLUMN turns TEXT; -- at a table, JSON: the players on turn, since when and until when
ALTER TABLE games ADD COLUMN untold_since INTEGER; -- the start of the earliest turn that may still need its notice
ALTER TABLE games ADD COLUMN told_until INTEGER; -- the start of the latest turn that has had its notice
CREATE INDEX games_by_untold_turn ON games (untold_since) WHERE untold_since IS NOT NULL;

-- A copy of `player` in a game for several, so that one index holds a player's running tables and nothing else.
ALTER TABLE seats ADD COLUMN table_player BLOB;

-- No column says which stored games are tables, so this takes all that may be. A timer that is due stores the turns.
UPDATE games SET wake_at = 0, turns = '[]'
    WHERE status IN ('waiting', 'active') AND kind NOT IN ('2048', 'sokoban', 'dunslip');
UPDATE seats SET table_player = player WHERE game IN (SELECT id FROM games WHERE wake_at = 0);

CREATE INDEX seats_at_tables ON seats (table_player, game) WHERE table_player IS NOT NULL AND status = 'active';
