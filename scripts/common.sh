# Sourced by every script: where things are, and how to complain.
# shellcheck shell=bash disable=SC2034

project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
# Downloads and guest roots, shared by all checkouts. Translations have their own folder, which users clear freely.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/transom-dev

debian_suite=trixie
debian_mirror=${DEBIAN_MIRROR:-http://deb.debian.org/debian}
debian_keyring=/usr/share/keyrings/debian-archive-keyring.gpg

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Prints the comment atop the running script.
print_help() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
}

usage() {
    print_help >&2
    exit 2
}

if [[ ${1-} == @(-h|--help) ]]; then
    print_help
    exit
fi
