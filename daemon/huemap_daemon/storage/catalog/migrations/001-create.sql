CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO facts VALUES ('identity', lower(hex(randomblob(3))));

-- `named` is the folder in the config; `path` is where its disk has it now.
CREATE TABLE roots (named BLOB PRIMARY KEY, path BLOB NOT NULL, volume TEXT, inode TEXT);

-- Where each volume was last seen mounted.
CREATE TABLE mounts (volume TEXT, point BLOB, PRIMARY KEY (volume, point)) WITHOUT ROWID;

-- Only folders that hold photos. Two disks that take turns at one path each keep their own.
CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL,
    volume TEXT NOT NULL,
    album BLOB NOT NULL, -- the path without a last RAW/ or JPG/
    online INTEGER NOT NULL DEFAULT 1,
    searchable INTEGER NOT NULL DEFAULT 0,
    digest INTEGER, -- of a listing that agreed with its photos, until any of them changes
    UNIQUE (path, volume)
);
CREATE INDEX folders_by_album ON folders (album);

CREATE TABLE pictures (id INTEGER PRIMARY KEY AUTOINCREMENT, hash BLOB NOT NULL UNIQUE);
CREATE TABLE previews (
    picture INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE,
    data BLOB NOT NULL
);
CREATE TABLE layouts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    stage TEXT NOT NULL,
    description TEXT NOT NULL
);
CREATE TABLE records (
    picture INTEGER REFERENCES pictures ON DELETE CASCADE,
    layout INTEGER,
    data BLOB NOT NULL,
    PRIMARY KEY (picture, layout)
);
-- What is still to be computed from previews.
CREATE TABLE backlog (
    picture INTEGER REFERENCES pictures ON DELETE CASCADE,
    stage TEXT,
    PRIMARY KEY (stage, picture)
) WITHOUT ROWID;
CREATE INDEX backlog_by_picture ON backlog (picture);

-- `relation` is JSON, and tells how the second picture is a copy of the first.
CREATE TABLE links (
    first INTEGER REFERENCES pictures ON DELETE CASCADE,
    second INTEGER REFERENCES pictures ON DELETE CASCADE,
    relation BLOB NOT NULL,
    PRIMARY KEY (first, second)
) WITHOUT ROWID;
CREATE INDEX links_by_second ON links (second);

-- A photo with no folder has vanished; it is kept for a while, in case it was moved.
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder INTEGER REFERENCES folders ON DELETE CASCADE,
    name BLOB NOT NULL,
    size INTEGER NOT NULL,
    mtime INTEGER NOT NULL,
    ctime INTEGER NOT NULL,
    state INTEGER NOT NULL,
    reason TEXT,
    fingerprint BLOB,
    picture INTEGER REFERENCES pictures,
    width INTEGER NOT NULL DEFAULT 0,
    height INTEGER NOT NULL DEFAULT 0,
    format TEXT,
    quality INTEGER,
    from_camera INTEGER,
    -- Wall-clock times, as seconds counted as if they were in UTC.
    taken INTEGER,
    modified INTEGER NOT NULL,
    date INTEGER AS (coalesce(taken, modified)),
    stem BLOB NOT NULL,
    raw INTEGER NOT NULL,
    partner INTEGER REFERENCES photos ON DELETE SET NULL, -- a RAW's JPEG, which is shown for it
    sidecars BLOB NOT NULL DEFAULT x'',
    sidecars_due INTEGER NOT NULL DEFAULT 0,
    sidecar_problem TEXT,
    UNIQUE (folder, name)
);
CREATE INDEX photos_by_state ON photos (state);
CREATE INDEX photos_by_picture ON photos (picture) WHERE picture NOT NULL;
CREATE INDEX photos_by_time ON photos (mtime, size) WHERE fingerprint NOT NULL;
CREATE INDEX photos_by_fingerprint ON photos (fingerprint, mtime, folder) WHERE fingerprint NOT NULL;
CREATE INDEX photos_by_stem ON photos (stem, raw, folder);
CREATE INDEX photos_by_partner ON photos (partner) WHERE partner NOT NULL;
CREATE INDEX photos_with_sidecars_due ON photos (id) WHERE sidecars_due;
CREATE INDEX photos_with_bad_sidecars ON photos (id) WHERE sidecar_problem NOT NULL;

CREATE TABLE keywords (id INTEGER PRIMARY KEY AUTOINCREMENT, keyword TEXT NOT NULL UNIQUE);
-- The words by which a keyword is found.
CREATE TABLE terms (
    term TEXT,
    keyword INTEGER REFERENCES keywords ON DELETE CASCADE,
    PRIMARY KEY (term, keyword)
) WITHOUT ROWID;
CREATE INDEX terms_by_keyword ON terms (keyword);
CREATE TABLE photo_keywords (
    photo INTEGER REFERENCES photos ON DELETE CASCADE,
    source TEXT,
    keyword INTEGER REFERENCES keywords,
    PRIMARY KEY (photo, source, keyword)
) WITHOUT ROWID;
CREATE INDEX photo_keywords_by_keyword ON photo_keywords (keyword);

-- The latest pictures from outside the library that the gallery was given as examples.
CREATE TABLE examples (
    hash BLOB NOT NULL UNIQUE,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    preview BLOB NOT NULL
);

-- Three lists of what has changed, kept by triggers: for the index, for pairing RAWs with JPEGs,
-- and for binding the user's own data to photos.
CREATE TABLE journal (sequence INTEGER PRIMARY KEY AUTOINCREMENT, picture INTEGER NOT NULL);
CREATE TABLE unpaired (stem BLOB NOT NULL);
CREATE TABLE unbound (photo INTEGER NOT NULL);

CREATE TRIGGER photo_added AFTER INSERT ON photos BEGIN
    INSERT INTO unbound VALUES (new.id);
END;

CREATE TRIGGER photo_listed AFTER INSERT ON photos BEGIN
    UPDATE folders SET digest = NULL WHERE id = new.folder AND digest NOT NULL;
END;

CREATE TRIGGER photo_changed AFTER UPDATE OF folder, size, mtime, ctime, sidecars, state ON photos
BEGIN
    UPDATE folders SET digest = NULL WHERE id = old.folder AND digest NOT NULL;
END;

CREATE TRIGGER photo_identified AFTER UPDATE OF folder, fingerprint, picture ON photos BEGIN
    INSERT INTO unbound VALUES (new.id);
END;

CREATE TRIGGER photo_shown AFTER UPDATE OF folder, picture, partner ON photos
WHEN new.folder IS NOT old.folder OR new.picture IS NOT old.picture
    OR new.partner IS NOT old.partner BEGIN
    UPDATE folders SET searchable = searchable - 1 WHERE id = old.folder AND old.picture NOT NULL;
    UPDATE folders SET searchable = searchable + 1 WHERE id = new.folder AND new.picture NOT NULL;
    INSERT INTO journal (picture) SELECT old.picture WHERE old.picture NOT NULL;
    INSERT INTO journal (picture) SELECT new.picture WHERE new.picture NOT NULL;
    DELETE FROM pictures
    WHERE id = old.picture AND NOT EXISTS (SELECT 1 FROM photos WHERE picture = old.picture);
END;

CREATE TRIGGER photo_dated AFTER UPDATE OF taken, modified ON photos
WHEN new.picture = old.picture
    AND coalesce(new.taken, new.modified) != coalesce(old.taken, old.modified) BEGIN
    INSERT INTO journal (picture) VALUES (new.picture);
END;

CREATE TRIGGER photo_paired AFTER UPDATE OF folder, picture, taken ON photos
WHEN EXISTS (SELECT 1 FROM photos WHERE stem = new.stem AND raw = 1) BEGIN
    INSERT INTO unpaired VALUES (new.stem);
END;

CREATE TRIGGER photo_deleted AFTER DELETE ON photos WHEN old.picture NOT NULL BEGIN
    UPDATE folders SET searchable = searchable - 1 WHERE id = old.folder;
    INSERT INTO journal (picture) VALUES (old.picture);
    DELETE FROM pictures
    WHERE id = old.picture AND NOT EXISTS (SELECT 1 FROM photos WHERE picture = old.picture);
END;

CREATE TRIGGER record_added AFTER INSERT ON records BEGIN
    INSERT INTO journal (picture) VALUES (new.picture);
END;

CREATE TRIGGER keyword_dropped AFTER DELETE ON photo_keywords BEGIN
    DELETE FROM keywords WHERE id = old.keyword
    AND NOT EXISTS (SELECT 1 FROM photo_keywords WHERE keyword = old.keyword);
END;
