-- Proposals that were edited and not yet accepted.
CREATE TABLE drafts (
    source TEXT PRIMARY KEY,
    saved REAL NOT NULL,
    -- MessagePack.
    draft BLOB NOT NULL
);
