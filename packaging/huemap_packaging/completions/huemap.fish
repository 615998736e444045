# The command writes its own completions, so they never fall behind it.
_HUEMAP_COMPLETE=fish_source huemap | source
