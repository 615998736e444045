#compdef huemap
# The command writes its own completions, so they never fall behind it.
eval "$(_HUEMAP_COMPLETE=zsh_source huemap)"
_huemap_completion "$@"
