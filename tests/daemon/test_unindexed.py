"""No file is passed over in silence."""

import shutil

from harness import eventually, save, scene


def test_other_files_are_counted_by_suffix_as_they_come_and_go(home, client):
    home.configure('ignore = ["*.bak"]\n')
    save(scene(1), home.photos / "a.jpg")
    (papers := home.photos / "papers" / "old").mkdir(parents=True)
    for name in ("a.ai", "a.jpg.xmp", "a.AAE", ".hidden.pdf", "b.bak", "README", "x.\x1b[31m"):
        (home.photos / name).touch()
    for name in ("one.pdf", "two.PDF"):
        (papers / name).touch()
    (home.photos / "shortcut").symlink_to(papers)
    assert client.index(home.photos).unindexed == {"pdf": 2, "ai": 1, "": 2}
    assert "Also 2 PDF, 1 AI, 2 other files, which" in home.run("status").stdout

    (home.photos / "a.ai").rename(home.photos / "a.pdf")
    eventually(lambda: client.status().unindexed == {"pdf": 3, "": 2})
    shutil.rmtree(papers.parent)
    eventually(lambda: client.status().unindexed == {"pdf": 1, "": 2})
