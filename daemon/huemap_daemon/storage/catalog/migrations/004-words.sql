-- One stage now reads a photo's own metadata along with its sidecars.
ALTER TABLE photos RENAME COLUMN sidecars_due TO metadata_due;
DROP INDEX photos_with_sidecars_due;
CREATE INDEX photos_with_metadata_due ON photos (id) WHERE metadata_due;

CREATE TABLE cameras (id INTEGER PRIMARY KEY, make TEXT, model TEXT, UNIQUE (make, model));
ALTER TABLE photos ADD COLUMN camera INTEGER;
ALTER TABLE photos ADD COLUMN rating INTEGER NOT NULL DEFAULT 0;
-- These three have one text a line.
ALTER TABLE photos ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE photos ADD COLUMN caption TEXT NOT NULL DEFAULT '';
ALTER TABLE photos ADD COLUMN people TEXT NOT NULL DEFAULT '';
-- What a sidecar adds to the file's own orientation, numbered as in EXIF.
ALTER TABLE photos ADD COLUMN turn INTEGER NOT NULL DEFAULT 1;

-- `taken` stays the file's own date, which pairs a RAW. A sidecar or the name may know better.
ALTER TABLE photos ADD COLUMN true_date INTEGER;
ALTER TABLE photos ADD COLUMN date_source TEXT;
ALTER TABLE photos DROP COLUMN date;
ALTER TABLE photos ADD COLUMN date INTEGER AS (coalesce(true_date, taken, modified));

-- No files have this signature, so the next scan that finds a photo has its metadata read. An
-- offline photo keeps what it has until then.
UPDATE photos SET sidecars = CAST('?' AS BLOB), metadata_due = 0, format = CASE
    WHEN format IS NOT 'other' THEN format
    WHEN CAST(name AS TEXT) LIKE '%.psd' THEN 'psd' ELSE 'jxl' END;
UPDATE folders SET digest = NULL;

-- For the same reason, only photos that can be opened are ever due.
CREATE TRIGGER folder_went_offline AFTER UPDATE OF online ON folders WHEN NOT new.online BEGIN
    UPDATE photos SET sidecars = CAST('?' AS BLOB), metadata_due = 0
    WHERE folder = new.id AND +metadata_due;
END;

CREATE TRIGGER photo_left AFTER UPDATE OF folder ON photos
WHEN new.folder IS NULL AND new.metadata_due BEGIN
    UPDATE photos SET sidecars = CAST('?' AS BLOB), metadata_due = 0 WHERE id = new.id;
END;

-- A document holds the tokens that find one photo: its keywords and people, and all the others.
-- It never changes. A photo whose words do gets a new one.
DROP TABLE terms;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    photo INTEGER NOT NULL UNIQUE,
    labels TEXT NOT NULL,
    others TEXT NOT NULL
);
CREATE VIRTUAL TABLE words USING fts5(
    labels, others, content = documents, content_rowid = id, columnsize = 0, tokenize = ascii
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);
-- One bit a document, compressed, for each query that FTS5 would take too long to list.
CREATE TABLE common_words (query TEXT PRIMARY KEY, documents INTEGER NOT NULL, bits BLOB NOT NULL);

-- The photos whose documents may be out of date, kept by triggers.
CREATE TABLE stale_documents (photo INTEGER NOT NULL UNIQUE);
INSERT INTO stale_documents SELECT id FROM photos WHERE picture NOT NULL;

-- A new photo waits for its metadata, so that its document is written once. A RAW shares its words
-- and its rating with its JPEG.
CREATE TRIGGER photo_described AFTER UPDATE OF folder, picture, partner, metadata_due ON photos
WHEN new.partner IS NOT old.partner OR NOT new.metadata_due AND (
    old.metadata_due OR new.folder IS NOT old.folder OR (new.picture ISNULL) != (old.picture ISNULL)
) BEGIN
    INSERT INTO stale_documents VALUES (new.id) ON CONFLICT DO NOTHING;
    INSERT INTO stale_documents SELECT old.partner WHERE old.partner ON CONFLICT DO NOTHING;
    INSERT INTO journal (picture, photo) SELECT 0, new.partner WHERE new.partner;
    INSERT INTO journal (picture, photo) SELECT 0, old.partner WHERE old.partner;
END;

CREATE TRIGGER described_photo_deleted AFTER DELETE ON photos BEGIN
    INSERT INTO stale_documents VALUES (old.id) ON CONFLICT DO NOTHING;
    INSERT INTO stale_documents SELECT old.partner WHERE old.partner ON CONFLICT DO NOTHING;
    INSERT INTO journal (picture, photo) SELECT 0, old.partner WHERE old.partner;
END;

CREATE TRIGGER keyword_given AFTER INSERT ON photo_keywords BEGIN
    INSERT INTO stale_documents VALUES (new.photo) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER keyword_taken AFTER DELETE ON photo_keywords BEGIN
    INSERT INTO stale_documents VALUES (old.photo) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER folder_moved AFTER UPDATE OF path ON folders BEGIN
    INSERT INTO stale_documents SELECT id FROM photos WHERE folder = new.id ON CONFLICT DO NOTHING;
END;

-- Only the folders below a root count as words, and roots can lie inside each other.
CREATE TRIGGER root_added AFTER INSERT ON roots BEGIN
    INSERT INTO stale_documents SELECT photos.id FROM folders JOIN photos ON folder = folders.id
    WHERE instr(path, new.path) = 1 ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER root_changed AFTER UPDATE OF hidden_since ON roots
WHEN new.hidden_since IS NOT old.hidden_since BEGIN
    INSERT INTO stale_documents SELECT photos.id FROM folders JOIN photos ON folder = folders.id
    WHERE instr(path, new.path) = 1 ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER root_dropped AFTER DELETE ON roots BEGIN
    INSERT INTO stale_documents SELECT photos.id FROM folders JOIN photos ON folder = folders.id
    WHERE instr(path, old.path) = 1 ON CONFLICT DO NOTHING;
END;
