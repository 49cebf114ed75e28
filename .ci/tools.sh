# shellcheck shell=bash
# Installs what a step needs, once, outside the checkout.

tools=${PACKLS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/packls-ci}
mkdir -p "$tools"

# conda_tool NAME SPEC... puts programs from conda-forge into $tools/NAME/bin.
conda_tool() {
  local prefix=$tools/$1
  shift
  if [[ $(cat "$prefix/.installed" 2>/dev/null) != "$*" ]]; then
    command -v micromamba >/dev/null || { echo "micromamba is needed to install $*" >&2; return 1; }
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
    echo "$*" >"$prefix/.installed"
  fi
}

# apt_tool COMMAND PACKAGE... installs Debian packages unless COMMAND is there.
apt_tool() {
  command -v "$1" >/dev/null && return
  shift
  local as_root=()
  [[ $(id -u) == 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}
