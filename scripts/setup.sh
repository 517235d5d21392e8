# shellcheck shell=sh
# Sourced from the top of the checkout. Everything is installed under .venv/ and .tools/.

say() { printf '%s\n' "$*" >&2; }

conda_program() {
    for name in micromamba mamba conda; do
        command -v "$name" && return
    done
}

# from_conda FOLDER SPEC
from_conda() {
    say "Getting $2 from conda-forge into $1"
    "$(conda_program)" create --quiet --yes --prefix "$PWD/$1" \
        --override-channels --channel conda-forge "$2" >&2
}

# Unpacks Debian's package without installing it, so that no root is needed.
ripgrep_from_debian() (
    say "Getting Debian's ripgrep into $1"
    mkdir -p "$1/lists/partial" "$1/cache/archives/partial" && cd "$1" || exit
    set -- -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" \
        -o "APT::Sandbox::User=$(id -un)"
    apt-get "$@" update >&2
    apt-get "$@" download ripgrep >&2 && dpkg-deb --extract ripgrep_*.deb . &&
        ln -sfn usr/bin bin && rm -r lists cache ripgrep_*.deb
)

need_ripgrep() {
    PATH="$PATH:$PWD/.tools/ripgrep/bin"
    command -v rg >/dev/null && return
    say "There is no ripgrep on PATH."
    if command -v apt-get >/dev/null && ripgrep_from_debian .tools/ripgrep; then
        return
    elif conda_program >/dev/null; then
        rm -rf .tools/ripgrep
        from_conda .tools/ripgrep ripgrep
    elif command -v brew >/dev/null; then
        say "Installing Homebrew's ripgrep"
        brew install ripgrep >&2
    else
        say "Found no apt-get, conda or brew. Install ripgrep with your package manager."
        return 2
    fi
}

# need_package [EXTRAS]
need_package() {
    stamp=".venv/installed$1"
    if ! cmp -s pyproject.toml "$stamp"; then
        say "Installing codesearch-drift$1 into .venv"
        if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
            say "python3 must be Python 3.11 or newer."
            return 2
        fi
        python3 -m venv .venv &&
            .venv/bin/pip install --quiet --disable-pip-version-check --editable ".$1" >&2 &&
            cp pyproject.toml "$stamp" || return 2
    fi
    .venv/bin/python -m compileall -q codesearch_drift
    PATH="$PWD/.venv/bin:$PATH"
}
