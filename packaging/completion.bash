# Bash completion for transom. The options and their values come from `transom --help`.
# shellcheck shell=bash

_transom() {
    local current=$2 name value index
    local -A values=()
    while read -r name value; do
        values[$name]=$value
    done < <("${1/#\~/$HOME}" --help 2>/dev/null | sed -nE 's/^  (-[^ ]+( [^ ]+)?).*/\1/p')

    # Words after the program are the guest's, for which bash's default of file names will do.
    for ((index = 1; index < COMP_CWORD; index++)); do
        name=${COMP_WORDS[index]}
        if [[ $name == = ]]; then
            ((index++)) # Bash splits -E NAME=VALUE at the sign.
        elif [[ $name != -* ]]; then
            return
        elif [[ ${values[$name]-} ]] && ((++index == COMP_CWORD)); then
            _transom_value "${values[$name]}" "$current"
            return
        fi
    done
    if [[ $current == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${!values[*]}" -- "$current")
    fi
}

# In the help, capitals are placeholders, bars separate choices, and commas separate the items of a list.
_transom_value() {
    local form=$1 current=$2
    local item=${current##*,}
    local words=${form%%[[]*}
    words=${words//[A-Z.=]/}
    mapfile -t COMPREPLY < <(
        [[ $form == *DIR* ]] && compgen -d -- "$current"
        compgen -P "${current%"$item"}" -W "${words//[|,]/ }" -- "$item"
    )
}

_transom_command() {
    local -A commands=([cache]="show clear fill" [binfmt]="install remove status write" [root]="create remove")
    ((COMP_CWORD > 1)) || mapfile -t COMPREPLY < <(compgen -W "${commands[${1##*-}]}" -- "$2")
}

complete -o default -o filenames -F _transom transom
complete -o default -o filenames -F _transom_command transom-binfmt transom-cache transom-root
