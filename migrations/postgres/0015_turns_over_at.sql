-- The milliseconds after midnight UTC at which the periods of a repeating contest begin.
ALTER TABLE contests ADD COLUMN turns_over_at bigint NOT NULL DEFAULT 0;
