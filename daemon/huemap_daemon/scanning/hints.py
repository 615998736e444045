"""Where something may have changed."""

from dataclasses import dataclass, field

from huemap_daemon.storage import paths


@dataclass
class Hints:
    """Hints name the folder trees and the files that must be compared with the disk."""

    trees: set[bytes] = field(default_factory=set)
    # The names of files, by their folder.
    files: dict[bytes, set[bytes]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.trees or self.files)

    def add_file(self, folder: bytes, name: bytes) -> None:
        self.files.setdefault(folder, set()).add(name)

    def reduced(self) -> "Hints":
        """Without what lies inside a tree that is hinted anyway."""
        return Hints(
            {top for top in self.trees if not paths.is_inside(paths.parent(top), self.trees)},
            {at: names for at, names in self.files.items() if not paths.is_inside(at, self.trees)},
        )
