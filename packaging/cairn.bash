# Completion for bash. It asks cairn's own help for the commands and their flags.
# shellcheck shell=bash

_cairn() {
  local words=
  if ((COMP_CWORD == 1)); then
    words=$("$1" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p')
  elif [[ $2 == -* ]]; then
    words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^ {2,10}(-[a-z], *)?(--[a-z-]+).*/\2/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _cairn cairn
