-- The likeliest folder of the latest new mail, whether or not it went there. Oldest first, by rowid.
CREATE TABLE predictions (
    key TEXT NOT NULL UNIQUE,
    time REAL NOT NULL,
    folder TEXT NOT NULL,
    probability REAL NOT NULL
);
