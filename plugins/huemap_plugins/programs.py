"""Which of the desktop's programs open a type of file or address."""

import os
import re
import shutil
import subprocess


def programs_for(mime_type: str, **variables: str) -> list[str]:
    """The desktop entries that open it, the default first."""
    query = ["gio", "mime"] if shutil.which("gio") else ["xdg-mime", "query", "default"]
    if not shutil.which(query[0]):
        return []
    environment = os.environ | {"LC_ALL": "C"} | variables
    answer = subprocess.run([*query, mime_type], env=environment, capture_output=True, check=False)
    return re.findall(r"^(?:Default .*?: |\t)?(.+\.desktop)$", os.fsdecode(answer.stdout), re.M)
