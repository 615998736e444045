-- A file that is named as a video waits until the photos have been read.
ALTER TABLE photos ADD COLUMN video INTEGER NOT NULL DEFAULT 0;
DROP INDEX photos_by_state;
CREATE INDEX photos_by_state ON photos (state, video);

-- In seconds. Only a file that was read as a video has one.
ALTER TABLE photos ADD COLUMN duration REAL;
CREATE INDEX videos_by_duration ON photos (duration) WHERE duration NOT NULL;
CREATE INDEX videos_by_stem ON photos (stem) WHERE duration NOT NULL;

-- A live photo's film has its still as its partner, as a RAW has its JPEG.
CREATE TRIGGER film_paired AFTER UPDATE OF folder, picture, taken, duration ON photos
WHEN old.duration NOT NULL
    OR EXISTS (SELECT 1 FROM photos WHERE stem = new.stem AND duration NOT NULL) BEGIN
    INSERT INTO unpaired VALUES (new.stem);
END;

-- A video or an SVG under a photo's name was skipped until now. The next scan retries it.
UPDATE photos SET state = 4
WHERE state = 5 AND (reason = 'not a picture' OR reason LIKE 'it is SVG%');
