-- The outbox: webhooks and push messages that are not delivered yet. They hold no names.
CREATE TABLE notices (
    id uuid NOT NULL PRIMARY KEY,
    is_push boolean NOT NULL,
    player uuid, -- whose erasure deletes it
    body text NOT NULL, -- JSON
    due_at bigint NOT NULL, -- when any server may next try it
    attempts bigint NOT NULL DEFAULT 0,
    claim bigint -- a random number, by which a server knows that the last attempt is its own
);
CREATE INDEX notices_by_time ON notices (is_push, due_at);
CREATE INDEX notices_by_player ON notices (player, is_push) WHERE player IS NOT NULL;

CREATE TABLE push_subscriptions (
    player uuid NOT NULL,
    session uuid NOT NULL,
    endpoint text NOT NULL,
    public_key bytea NOT NULL,
    auth bytea NOT NULL,
    site text NOT NULL, -- the origin at which it was made
    created_at bigint NOT NULL,
    PRIMARY KEY (player, session)
);
