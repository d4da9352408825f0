-- Proposals that were edited.
CREATE TABLE drafts (
    source TEXT PRIMARY KEY,
    saved REAL NOT NULL,
    -- An accepted draft is kept, and is offered again if its run never began or has been undone.
    accepted INTEGER NOT NULL,
    -- MessagePack.
    draft BLOB NOT NULL
);
