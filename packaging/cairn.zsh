#compdef cairn
# Completion for zsh. It asks cairn's own help for the commands and their flags.

local -a choices
if ((CURRENT == 2)); then
  choices=(${(f)"$($words[1] --help | sed -nE 's/^  ([a-z]+)  +/\1:/p')"})
  _describe command choices
elif [[ $PREFIX == -* ]]; then
  compadd -- $($words[1] $words[2] --help 2>/dev/null | sed -nE 's/^ {2,10}(-[a-z], *)?(--[a-z-]+).*/\2/p')
else
  _files
fi
