#!/bin/sh
# Find a Python for scripts/setup/, which has to run before the project's own exists.
set -eu
cd "$(dirname "$0")/.."
own=build/setup/python

usable() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 8))' 2>/dev/null; }

find_python() {
    # Not the one in .conda/, even if it is activated: the set-up may have to replace it.
    for python in /usr/bin/python3 "$(command -v python3)" "$own/bin/python"; do
        case $python in "$PWD"/.conda/*) continue ;; esac
        usable "$python" && return
    done
}

get_python() {
    for tool in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
        if command -v "$tool" >/dev/null; then
            rm -rf "$own"
            "$tool" create -y -p "$PWD/$own" --override-channels -c conda-forge python
            return
        fi
    done
    [ "$(id -u)" = 0 ] && apt-get -qq update &&
        DEBIAN_FRONTEND=noninteractive apt-get -qq install python3-venv
}

if ! find_python && ! { get_python && find_python; }; then
    echo "setup: this needs micromamba, mamba, conda, or Python 3.8 or later with pip." >&2
    exit 2
fi
PYTHONPATH=scripts exec "$python" -m setup "$@"
