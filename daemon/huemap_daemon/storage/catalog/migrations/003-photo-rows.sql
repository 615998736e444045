-- The index has a row for each photo too, so an entry of the journal names a picture or a photo.
ALTER TABLE journal ADD COLUMN photo INTEGER NOT NULL DEFAULT 0;
DROP TRIGGER photo_dated;

CREATE TRIGGER photo_row_added AFTER INSERT ON photos BEGIN
    INSERT INTO journal (picture, photo) VALUES (0, new.id);
END;

CREATE TRIGGER photo_row_changed AFTER UPDATE ON photos BEGIN
    INSERT INTO journal (picture, photo) VALUES (0, new.id);
END;

CREATE TRIGGER photo_row_deleted AFTER DELETE ON photos BEGIN
    INSERT INTO journal (picture, photo) VALUES (0, old.id);
END;

-- The feature has a new name and the same values, so nothing is computed again.
UPDATE layouts SET description = replace(description, '"gist"', '"dct_signature"');
