# Completion for gcstress, in bash, and in zsh after bashcompinit. It asks the program itself.

# The first word of each entry under a heading of some output.
_gcstress_entries() {
    "${COMP_WORDS[0]}" "$1" 2>/dev/null | awk -v heading="$2" '/^[^ ]/ { inside = $0 ~ heading } inside && /^  [^ ]/ { print $1 }'
}

_gcstress() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} words=
    # bash splits --gc=gen into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD == 1)); then
        words="$(_gcstress_entries --help ^Commands) --help --version"
    elif [[ $word == -* ]]; then
        words=$("${COMP_WORDS[0]}" "$command" --help 2>/dev/null | grep -oP '^  (-., )?\K--[a-z-]+')
    else
        case $option in
        --gc | --baseline) words=$(_gcstress_entries list ^Collectors) ;;
        --workload) words=$(_gcstress_entries list ^Workloads) ;;
        --program) words=$(_gcstress_entries list ^Programs) ;;
        --structure) words='treemap list array' ;;
        --pin) words='cores smt spread pcores ecores none' ;;
        run | minheap) words=$(_gcstress_entries list ^Suites) ;;
        esac
    fi
    local last=${word##*,}
    mapfile -t COMPREPLY < <(compgen -P "${word%"$last"}" -W "$words" -- "$last")
}

complete -o default -F _gcstress gcstress
