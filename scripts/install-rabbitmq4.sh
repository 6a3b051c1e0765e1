#!/usr/bin/env bash
# Installs the RabbitMQ 4.2 that tests and benchmarks run beside Debian's 3.10, unless it is there. Needs micromamba.
# It goes into RABBITMQ4_PREFIX, or the user's cache, where bench/peers.ts looks for it. Nothing else is changed.
set -euo pipefail

VERSION=4.2.5
prefix=${RABBITMQ4_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/warren-rabbitmq4}

need() {
  command -v "$1" >/dev/null || { echo "Installing RabbitMQ $VERSION needs $1 on the PATH." >&2 && exit 1; }
}

from_conda_forge() {
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" "rabbitmq-server=$VERSION"
}

# Debian 12's Erlang is too old for RabbitMQ 4, so this unpacks Debian 13's, with the libraries that it was linked to.
erlang_from_debian() {
  local root=$prefix/debian apt=$prefix/apt mirror libraries file
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [ -n "$mirror" ] || { echo 'No Debian mirror is known. Run apt-get update first.' >&2 && exit 1; }
  mkdir -p "$root" "$apt"/{lists,archives}/partial "$prefix/bin"
  echo "deb $mirror trixie main" >"$apt/sources.list"
  local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State=$apt"
    -o Dir::State::Status=/dev/null -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
  apt-get "${options[@]}" update
  apt-get "${options[@]}" install --download-only --no-install-recommends \
    erlang-{base,crypto,eldap,inets,mnesia,os-mon,parsetools,public-key,runtime-tools,ssl,syntax-tools,tools,xmerl}
  for file in "$apt"/archives/*.deb; do dpkg-deb --extract "$file" "$root"; done
  rm -r "$apt"

  libraries=$(dirname "$root"/usr/lib/*/libc.so.6)
  for file in "$root"/usr/lib/erlang/{erts-*,lib/*/priv}/bin/*; do
    patchelf --print-interpreter "$file" &>/dev/null || continue
    patchelf --set-interpreter "$libraries"/ld-linux-*.so.? "$file"
    patchelf --force-rpath --set-rpath "$libraries" "$file"
  done
  sed -i "s#=/usr/lib/erlang#=$root/usr/lib/erlang#; s#=\"/usr/lib/erlang#=\"$root/usr/lib/erlang#" "$root/usr/lib/erlang/bin/erl"
  ln -sf "$root"/usr/lib/erlang/erts-*/bin/{epmd,escript} "$root/usr/lib/erlang/bin/erl" "$prefix/bin"
}

if [ -x "$prefix/bin/erl" ] && [ -x "$prefix/lib/rabbitmq/sbin/rabbitmq-server" ]; then exit; fi
need micromamba
if [ "$(uname -m)" = x86_64 ]; then
  from_conda_forge
else
  # RabbitMQ is bytecode, so the build for x86 runs anywhere. Its Erlang does not.
  need patchelf
  from_conda_forge --platform linux-64 --no-deps
  erlang_from_debian
fi
echo "RabbitMQ $VERSION is in $prefix"
