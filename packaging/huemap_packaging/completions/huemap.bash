# The command writes its own completions, so they never fall behind it.
eval "$(_HUEMAP_COMPLETE=bash_source huemap)"
