-- The outbox: webhooks and push messages that are not delivered yet. They hold no names.
CREATE TABLE notices (
    id BLOB NOT NULL PRIMARY KEY,
    is_push INTEGER NOT NULL,
    player BLOB, -- whose erasure deletes it
    body TEXT NOT NULL, -- JSON
    due_at INTEGER NOT NULL, -- when any server may next try it
    attempts INTEGER NOT NULL DEFAULT 0,
    claim INTEGER -- a random number, by which a server knows that the last attempt is its own
) STRICT;
CREATE INDEX notices_by_time ON notices (is_push, due_at);
CREATE INDEX notices_by_player ON notices (player, is_push) WHERE player IS NOT NULL;

CREATE TABLE push_subscriptions (
    player BLOB NOT NULL,
    session BLOB NOT NULL,
    endpoint TEXT NOT NULL,
    public_key BLOB NOT NULL,
    auth BLOB NOT NULL,
    site TEXT NOT NULL, -- the origin at which it was made
    created_at INTEGER NOT NULL,
    PRIMARY KEY (player, session)
) STRICT;
