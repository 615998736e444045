-- This is JSON: which shot the file says that it is, and whether an editor has saved it.
ALTER TABLE photos ADD COLUMN provenance BLOB;
CREATE INDEX photos_by_moment ON photos (taken) WHERE camera NOT NULL;

-- The next scan that finds a photo has its metadata read again.
UPDATE photos SET sidecars = CAST('?' AS BLOB), metadata_due = 0;
UPDATE folders SET digest = NULL;

-- Copies are judged in another way now, so each link is verified again.
INSERT OR IGNORE INTO backlog SELECT first, 'copies' FROM links UNION SELECT second, 'copies' FROM links;
DELETE FROM links;

-- Two shots are never compared, so a photo whose date is corrected may have copies after all.
CREATE TRIGGER shot_changed AFTER UPDATE OF provenance ON photos
WHEN old.provenance != new.provenance AND new.picture NOT NULL BEGIN
    INSERT INTO backlog VALUES (new.picture, 'copies') ON CONFLICT DO NOTHING;
END;

-- These pictures were linked without a look at an original that was needed, but was away.
CREATE TABLE unchecked (picture INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE);

CREATE TRIGGER folder_came_online AFTER UPDATE OF online ON folders
WHEN new.online AND NOT old.online BEGIN
    INSERT INTO backlog SELECT picture, 'copies' FROM unchecked WHERE true ON CONFLICT DO NOTHING;
    DELETE FROM links WHERE first IN (SELECT picture FROM unchecked);
    DELETE FROM unchecked;
END;
