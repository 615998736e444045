"""Which photo a binding means now.

A binding stays with its very file, through moves and edits. While that file is missing, the
binding is *lent* to the photo that seems to have replaced it, and goes back if the file returns.
"""

from huemap_core.imaging import open_preview
from huemap_core.retrieval.copies import Sample, verify
from huemap_daemon.storage import file_ids
from huemap_daemon.storage.catalog import files, links, photos, pictures
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.userdata.store import Binding, Identity, Origin

# Of the files that a binding was lent through, it remembers the first and the latest few.
MOST_ORIGINS = 8


def identity_of(photo: Photo) -> Identity:
    picture = None if photo.provisional else photo.hash
    return Identity(photo.path, photo.fingerprint, picture, photo.mtime, photo.file_id)


def at_its_path(db: Database, binding: Binding) -> Photo | None:
    """Of the photos of disks that take turns at the path, its own, even if that is away."""
    present = photos.all_at(db, binding.path)
    own = (photo for photo in present if photo.fingerprint == binding.fingerprint)
    return next(own, present[0] if present else None)


def updated(db: Database, binding: Binding) -> Binding:
    binding = _back_at_origin(db, binding)
    if same_file := _likeliest(binding, photos.with_file_id(db, binding.file_id)):
        return _attached(binding, same_file)
    here = at_its_path(db, binding)
    if binding.fingerprint is None:
        return _attached(binding, here) if here else binding
    if here and here.fingerprint == binding.fingerprint:
        # It may be a twin, and the scan may be about to find where the binding's own file went.
        return _lent(binding, here) if binding.file_id else _attached(binding, here)
    if here and not binding.gone:
        return _after_replacement(db, binding, here)
    return _moved(db, binding) or _lent_to_twin(db, binding) or binding


def _back_at_origin(db: Database, binding: Binding) -> Binding:
    """If a file that the binding had before is in the library again, point it at that one."""
    for number, (path, fingerprint, file_id) in enumerate(binding.origins):
        at_path = photos.all_at(db, path) if path else []
        same_content = [photo for photo in at_path if photo.fingerprint == fingerprint]
        if returned := photos.with_file_id(db, file_id) or same_content:
            return binding._replace(
                path=path or returned[0].path,
                fingerprint=fingerprint,
                file_id=file_id,
                origins=binding.origins[:number],
            )
    return binding


def _after_replacement(db: Database, binding: Binding, here: Photo) -> Binding:
    """Other content is at the binding's path, in what may be another file."""
    if here.provisional:
        return binding
    if _is_edit_of(db, binding, here):
        return _attached(binding, here)
    if moved := _moved(db, binding):
        return moved
    if files.has_moved(db, here.id):
        # Another photo of the library was moved over it.
        return _lent_to_twin(db, binding) or binding._replace(gone=True)
    # With the cache lost and no file ids, only its age shows that this file came by a move.
    if not binding.file_id and binding.mtime != here.mtime < binding.since:
        return _lent_to_twin(db, binding) or _lent(binding, here)
    return _lent(binding, here)


def _is_edit_of(db: Database, binding: Binding, photo: Photo) -> bool:
    if (old := pictures.with_hash(db, binding.picture or b"")) in (None, photo.picture):
        return old is not None
    previews = links.samples(db, [old or 0, photo.picture], videos_too=True).values()
    before, *after = (Sample(open_preview(preview), size) for preview, size in previews)
    return any(verify(before, after))


def _moved(db: Database, binding: Binding) -> Binding | None:
    """Find a move that file ids do not show: to another volume, or on one that has no ids."""
    twins = photos.with_fingerprint(db, binding.fingerprint)
    moved = [
        twin
        for twin in twins
        if twin.mtime == binding.mtime
        and not file_ids.rule_out_move(binding.file_id, twin.file_id)
        and files.has_moved(db, twin.id)
    ]
    photo = _likeliest(binding, moved)
    return photo and _attached(binding, photo)


def _lent_to_twin(db: Database, binding: Binding) -> Binding | None:
    """A copy may be all that is left: many programs move a file by copying and then deleting it."""
    # Writing tags into a file and renaming it leaves only its picture to know it by.
    twins = photos.with_fingerprint(db, binding.fingerprint)
    twin = _likeliest(binding, twins or photos.with_picture_hash(db, binding.picture))
    return twin and _lent(binding, twin)


def _lent(binding: Binding, photo: Photo) -> Binding:
    # A file that was replaced at its path has no place to return to, and only its id counts.
    path = None if photo.path == binding.path else binding.path
    origins = binding.origins
    if path or binding.file_id not in (b"", photo.file_id):
        first, *rest = (*origins, Origin(path, binding.fingerprint, binding.file_id))
        origins = (first, *rest[1 - MOST_ORIGINS :])
    return _attached(binding._replace(origins=origins), photo)


def _attached(binding: Binding, photo: Photo) -> Binding:
    """What has not been read of the photo yet stays as the binding knew it."""
    now = identity_of(photo)
    if photo.fingerprint is None:
        now = now._replace(fingerprint=binding.fingerprint, mtime=binding.mtime)
    if photo.provisional and now.fingerprint == binding.fingerprint:
        now = now._replace(picture=binding.picture)
    return binding._replace(**now._asdict(), gone=False)


def _likeliest(binding: Binding, candidates: list[Photo]) -> Photo | None:
    def likeness(photo: Photo) -> tuple[bool, bool, bool, list[bool], int]:
        # From the file's name upwards, so that a renamed parent does not mix up twins below it.
        ours, theirs = (path.split(b"/")[::-1] for path in (binding.path, photo.path))
        same_names = [one == other for one, other in zip(ours, theirs, strict=False)]
        same_path, same_time = photo.path == binding.path, photo.mtime == binding.mtime
        return same_path, not photo.is_link, same_time, same_names, photo.id

    return max(candidates, key=likeness, default=None)
