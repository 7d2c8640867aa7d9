# Sourced by the scripts beside it: `prepare EXTRAS` makes the virtual environment if needed, and puts it on PATH.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${SENTTOOL_VENV:-$root/.venv}

prepare() {
    local stamp="$venv/installed$1"
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        echo "Installing senttool$1 into $venv" >&2
        [ -x "$venv/bin/python" ] || "${PYTHON:-python3}" -m venv "$venv"
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root$1" >&2 </dev/null
        cp "$root/pyproject.toml" "$stamp"
    fi
    export PATH="$venv/bin:$PATH"
}
