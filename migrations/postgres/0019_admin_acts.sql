-- The admin's newest acts. They hold ids, and no names.
CREATE TABLE admin_acts (
    id uuid NOT NULL PRIMARY KEY, -- holds the time
    act text NOT NULL,
    subjects text NOT NULL, -- the first few, one a line
    subject_count bigint NOT NULL
);
