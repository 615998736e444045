"""Which photo a binding means now."""

from huemap_daemon.catalog import files, photos
from huemap_daemon.catalog.photos import Photo
from huemap_daemon.database import Database
from huemap_daemon.userdata.store import Binding, Identity


def identity_of(photo: Photo) -> Identity:
    picture = None if photo.provisional else photo.hash
    return Identity(photo.path, photo.fingerprint, picture, photo.mtime)


def at_its_path(db: Database, binding: Binding) -> Photo | None:
    """Of the photos of disks that take turns at the path, its own, even if that is away."""
    present = photos.all_at(db, binding.path)
    own = (photo for photo in present if photo.fingerprint == binding.fingerprint)
    return next(own, present[0] if present else None)


def updated(db: Database, binding: Binding) -> Binding:
    photo = _photo_of(db, binding)
    if photo is None or photo.fingerprint is None:
        return binding
    origin = binding.origin
    if photo.path != binding.path and not files.has_vanished(db, binding.fingerprint):
        # Nobody saw it go: its disk may be away or its root removed, and this only a backup.
        origin = origin or binding.path
    now = identity_of(photo)._asdict()
    if photo.provisional and photo.fingerprint == binding.fingerprint:
        now["picture"] = binding.picture
    return binding._replace(**now, origin=None if origin == photo.path else origin, gone=False)


def _photo_of(db: Database, binding: Binding) -> Photo | None:
    here = at_its_path(db, binding)
    if binding.fingerprint is None:
        return here
    if here and here.fingerprint == binding.fingerprint:
        returned = binding.origin and at_its_path(db, binding._replace(path=binding.origin))
        return returned if returned and returned.fingerprint == binding.fingerprint else here
    elsewhere = _likeliest(binding, photos.with_fingerprint(db, binding.fingerprint))
    if here is None or binding.gone:
        # Writing tags into a file and renaming it leaves only its picture to know it by.
        return elsewhere or _likeliest(binding, photos.with_picture_hash(db, binding.picture))
    # Other content at the path is an edit, unless it came by a move and so did ours.
    moved_in = (
        files.has_vanished(db, here.fingerprint) or binding.mtime != here.mtime < binding.since
    )
    return elsewhere if moved_in and elsewhere and elsewhere.mtime == binding.mtime else here


def _likeliest(binding: Binding, candidates: list[Photo]) -> Photo | None:
    def likeness(photo: Photo) -> tuple[bool, bool, list[bool], int]:
        # From the file's name upwards, so that a renamed parent does not mix up twins below it.
        ours, theirs = (path.split(b"/")[::-1] for path in (binding.path, photo.path))
        same_names = [one == other for one, other in zip(ours, theirs, strict=False)]
        return photo.path == binding.origin, photo.mtime == binding.mtime, same_names, photo.id

    return max(candidates, key=likeness, default=None)
