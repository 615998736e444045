-- A new token with each change of keywords tells the catalog whether its copy is current.
CREATE TABLE revision (token BLOB NOT NULL);
INSERT INTO revision VALUES (randomblob(8));

-- A photo is known by its path, and by its fingerprint once that path is gone.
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
CREATE INDEX bindings_by_path ON bindings (path);
CREATE INDEX bindings_by_fingerprint ON bindings (fingerprint);
CREATE INDEX bindings_by_picture ON bindings (picture);

CREATE TABLE keywords (
    binding INTEGER REFERENCES bindings ON DELETE CASCADE,
    keyword TEXT,
    PRIMARY KEY (binding, keyword)
) WITHOUT ROWID;

-- The user said that the second photo is not a copy of the first.
CREATE TABLE dismissals (
    original INTEGER REFERENCES bindings,
    copy INTEGER REFERENCES bindings,
    PRIMARY KEY (original, copy)
) WITHOUT ROWID;
CREATE INDEX dismissals_by_copy ON dismissals (copy);
