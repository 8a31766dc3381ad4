# Completion for fish. It asks cairn's own help for the commands and their flags.

function __cairn_commands
    cairn --help | sed -nE 's/^  ([a-z]+)  +/\1\t/p'
end

function __cairn_flags
    cairn (commandline -opc)[2] --help 2>/dev/null | sed -nE 's/^ {2,10}(-[a-z], *)?(--[a-z-]+).*/\2/p'
end

complete -c cairn -n __fish_use_subcommand -f -a '(__cairn_commands)'
complete -c cairn -n 'not __fish_use_subcommand; and string match -q -- "-*" (commandline -ct)' -a '(__cairn_flags)'
