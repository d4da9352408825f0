-- What the user saw and left unfiled when they accepted a proposal, so that it is not offered again.
-- Each list is joined by NUL bytes.
CREATE TABLE reviews (
    source TEXT NOT NULL,
    -- The reorganize that carried it out is the first of this source after this time.
    accepted REAL NOT NULL,
    folders BLOB NOT NULL,
    binned BLOB NOT NULL,
    rejected BLOB NOT NULL
);
