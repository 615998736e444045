BEGIN TRANSACTION;
CREATE TABLE bindings (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL,
    fingerprint BLOB,
    picture BLOB, -- the hash of its preview
    mtime INTEGER NOT NULL,
    -- Where it was last seen for certain; if that file returns, so does the binding.
    origin BLOB,
    -- When the path was first known to hold this content, in nanoseconds.
    since INTEGER NOT NULL,
    -- The photo was deleted: a later file at its path is another photo.
    gone INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "bindings" VALUES(1,X'2F6D6E742F617761792F7465616C2E6A7067',X'6C7F2A7C2A5EDA03AEA473F2',X'B8684CAE9B61DC9BB5FC1F81A52B1B4B',1798888918175490653,NULL,1798888919004578368,0);
INSERT INTO "bindings" VALUES(2,X'2F6D6E742F617761792F636F70792E6A7067',X'119099154EA6F517B06111DA',X'BF1A69668AE1377F2D8DD0271767FC6C',1798888918175646275,NULL,1798888919008100494,0);
CREATE TABLE dismissals (
    original INTEGER REFERENCES bindings,
    copy INTEGER REFERENCES bindings,
    PRIMARY KEY (original, copy)
) WITHOUT ROWID;
INSERT INTO "dismissals" VALUES(1,2);
CREATE TABLE keywords (
    binding INTEGER REFERENCES bindings ON DELETE CASCADE,
    keyword TEXT,
    PRIMARY KEY (binding, keyword)
) WITHOUT ROWID;
INSERT INTO "keywords" VALUES(1,'Places/Rome');
CREATE TABLE revision (token BLOB NOT NULL);
INSERT INTO "revision" VALUES(X'44DFD70A1692E77C');
CREATE INDEX bindings_by_path ON bindings (path);
CREATE INDEX bindings_by_fingerprint ON bindings (fingerprint);
CREATE INDEX bindings_by_picture ON bindings (picture);
CREATE INDEX dismissals_by_copy ON dismissals (copy);
COMMIT;
PRAGMA user_version = 1;
