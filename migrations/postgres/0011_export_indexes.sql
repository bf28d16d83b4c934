-- For exports that ask for the recent games, or the long ones.
CREATE INDEX games_by_finish ON games ((coalesce(finished_at, unranked_since, updated_at))) WHERE status = 'finished';
CREATE INDEX games_by_length ON games ((version + 0)) WHERE status = 'finished';
