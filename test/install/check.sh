#!/usr/bin/env bash
# Installs the program as its users do, outside the checkout, and runs each copy. The git routes install HEAD.
# Usage: check.sh [tarball] [executable] [clone] [git]; all of them by default. It needs the npm registry.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# When this runs under npm, these would tie the npm commands below to the checkout.
unset npm_config_local_prefix npm_config_global_prefix INIT_CWD
export XDG_CACHE_HOME=$scratch/cache XDG_STATE_HOME=$scratch/state
export npm_config_audit=false npm_config_fund=false npm_config_loglevel=error npm_config_prefer_offline=true

runs() { node "$checkout/test/install/runs.js" "$@"; }
fail() { echo "failed: $*" >&2; exit 1; }

check_tarball() {
  npm pack "$checkout" >/dev/null
  npm install -g --offline --engine-strict --prefix "$PWD/prefix" ./trainview-*.tgz
  runs "$PWD/prefix/bin/trainview"
}

check_executable() {
  npm --prefix "$checkout" run -s build:executable
  cp "$checkout/dist/trainview" .
  runs env PATH=/nowhere "$PWD/trainview"
  ./trainview --licences | grep '^Node\.js v' >/dev/null || fail "Node's licence is not inside"
}

check_clone() {
  git clone -q "$checkout" clone
  cp -R clone/fixtures/bert-base clone/src/here
  (cd clone/src && npm start -s -- here -e runs --format json) >runs.json
  [ "$(node -p "require('./runs.json').length")" = 1 ] || fail 'npm start did not open the path'
  runs npm --prefix "$PWD/clone" start -s --
}

check_git() {
  local url=git+file://$checkout
  mkdir project && echo '{}' >project/package.json
  npm install --prefix project "$url"
  runs "$PWD/project/node_modules/.bin/trainview"

  # Each of these but the first also replaces an earlier install.
  for links in --no-install-links --install-links --no-install-links; do
    npm install -g "$links" --prefix "$PWD/prefix" "$url"
    runs "$PWD/prefix/bin/trainview"
  done
  npx --yes --cache "$PWD/npm-cache" "$url" --demo -e runs | grep bert-base >/dev/null || fail 'npx printed no runs'
}

[ $# -gt 0 ] || set -- tarball executable clone git
for route in "$@"; do
  mkdir "$scratch/$route"
  cd "$scratch/$route"
  "check_$route"
  echo "ok: $route"
done
