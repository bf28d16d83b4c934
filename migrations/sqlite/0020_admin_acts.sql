-- The admin's newest acts. They hold ids, and no names.
CREATE TABLE admin_acts (
    id BLOB NOT NULL PRIMARY KEY, -- holds the time
    act TEXT NOT NULL,
    subjects TEXT NOT NULL, -- the first few, one a line
    subject_count INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
