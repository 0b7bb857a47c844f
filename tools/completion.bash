# shellcheck shell=bash
# completion.bash: complete the commands and options that cushim and cushim-cc list in their --help.

_cushim_words() {
    if [[ $1 == *cushim && $COMP_CWORD == 1 ]]; then
        "$1" --help | sed -n '/^Examples/q; s/^  cushim \([a-z]*\).*/\1/p'
    elif [[ $2 == -* ]]; then
        "${1%-cc}-cc" --help | sed -n 's/^  \(-[-_[:alnum:]]*\).*/\1/p'
    elif [[ $2 == = ]]; then
        _cushim_choices "$1" "$3"
    elif [[ $3 == = ]]; then
        _cushim_choices "$1" "${COMP_WORDS[COMP_CWORD - 2]}"
    fi
}

_cushim_choices() {
    "${1%-cc}-cc" --help | awk -v option="$2=" 'index($1, option) == 1 && $1 ~ /\|/ { sub(/.*=/, "", $1); print $1 }' |
        tr '|' ' '
}

_cushim() {
    mapfile -t COMPREPLY < <(compgen -W "$(_cushim_words "$@")" -- "${2#=}")
}

complete -o default -F _cushim cushim cushim-cc
