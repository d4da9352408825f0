-- The user asked for these messages to move although they are flagged.
ALTER TABLE batches ADD COLUMN despite_flag INTEGER NOT NULL DEFAULT 0;

-- A row is the user's consent to connect. No secret is kept.
CREATE TABLE servers (
    identity TEXT PRIMARY KEY,
    -- How the server spells folder names.
    prefix TEXT NOT NULL,
    delimiter TEXT NOT NULL
);

-- A batch that the server moves, from just before the first command until the syncer has brought it down.
CREATE TABLE transfers (
    batch INTEGER PRIMARY KEY,
    -- 0 while it is not known which of the messages the server has moved.
    confirmed INTEGER NOT NULL,
    -- A Transfer, as MessagePack.
    transfer BLOB NOT NULL
);
