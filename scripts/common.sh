# Sourced by every script: where things are, and how to complain.
# shellcheck shell=bash disable=SC2034

project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
# Downloads and guest roots, shared by all checkouts. Translations have their own folder, which users clear freely.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/transom-dev

# Usage: unpack_debian DIR MMDEBSTRAP_OPTION...
# Unpacks Debian 13 packages and runs none of their scripts, so it needs neither privileges nor an emulator.
# DEBIAN_MIRROR replaces mmdebstrap's default mirror, and DEBIAN_RELEASE names another release.
unpack_debian() {
    command -v mmdebstrap >/dev/null || fail "mmdebstrap is missing: run scripts/setup"
    local mode=chrootless
    ((EUID)) || mode=root
    mmdebstrap --mode=$mode --variant=extract --format=directory --skip=check/qemu --skip=chroot/mount \
        --aptopt='Acquire::Retries "3"' "${@:2}" "${DEBIAN_RELEASE:-trixie}" "$1" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"} </dev/null
}

# Usage: build PRESET [TARGET...]
build() {
    (cd "$project" && cmake --preset "$1" --log-level=WARNING >/dev/null &&
        cmake --build --preset "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" ${2:+--target "${@:2}"})
}

# Debian's name for an architecture, which container engines share.
debian_name() {
    local name=${1/x86_64/amd64}
    name=${name/i686/i386}
    echo "${name/aarch64/arm64}"
}

is_x86_64() {
    [[ $(uname -m) == x86_64 ]]
}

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
