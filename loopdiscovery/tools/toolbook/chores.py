"""Programs that check nothing of a project's own: shell plumbing, installers and publishers."""

from loopdiscovery.tools.toolbook.entry import Activity, Entry

_PLUMBING = """
    : . [ [[ alias awk base64 basename bc break cat cd chmod chown clear cmp column comm command continue cp cut date dd
    declare del-cli df diff dirname du echo egrep env exit export false fd file find free getopts git grep gunzip gzip
    hash head hostname id jq kill less ln local ls lsof md5sum mkdir mkdirp mktemp mv nl nproc open paste pgrep pkill
    popd printenv printf ps pushd pwd read readarray mapfile readlink readonly realpath return rg rimraf rm rmdir rsync
    sed seq set sha256sum shasum shift shopt shx sleep sort stat sysctl tail tar tee test touch tput tr trap tree true
    type ulimit umask uname uniq unset unzip wait wc which whoami xz yes yq zip zstd curl wget gh ssh scp gpg openssl
    systemctl service sccache ccache cpy copyfiles premove envsubst builtin compgen enable let
"""
_PLUMBING_PHRASES = """
    go env, go version, go list, go clean, go mod edit, go mod verify, go tool cover, cargo clean, cargo metadata,
    npm config, npm view, npm ls, npm cache, pnpm config, pnpm store, yarn config, yarn cache, uv cache, uv version,
    pip list, pip freeze, pip show, coverage erase, coverage combine, coverage xml, coverage html, docker login,
    docker pull, docker ps, docker logs, docker tag, docker images, docker system, docker compose down,
    docker compose logs, docker compose up, docker compose ps, docker info, docker stop, docker rm, poetry config
"""
_INSTALL = """
    apt, apt-get, apk, dnf, yum, brew, choco, winget, snap, dpkg, pip, pip3, pipx install, uv pip, uv tool install,
    uv venv, uv python, uv add, venv, virtualenv, conda, mamba, micromamba, pdm install, pdm sync, pipenv install,
    corepack, nvm, fnm, volta, asdf, mise install, mise trust, npm add, pnpm add, yarn add, bun add, npm rebuild,
    pnpm fetch, playwright install, playwright install-deps, cypress install, husky, lefthook install, patch-package,
    pre-commit install, prek install, simple-git-hooks, go install, go get, go mod download, rustup, cargo install,
    cargo binstall, cargo fetch, gem install, composer install, dotnet restore, dotnet tool, mix deps.get,
    mix local.hex, mix local.rebar, dart pub, flutter pub, pod install, terraform init, helm repo, helm dependency,
    only-allow, astro sync, svelte-kit sync, nuxt prepare, nuxi prepare, next typegen, react-router typegen
"""
_SHIP = """
    npm publish, pnpm publish, yarn publish, bun publish, npm version, npm pack, pnpm pack, changeset publish,
    changeset version, semantic-release, release-it, pkg-pr-new, vsce, ovsx, twine upload, uv publish, poetry publish,
    cargo publish, goreleaser, gem push, docker push, helm push, helm upgrade, helm install, kubectl, terraform apply,
    wrangler deploy, vercel, netlify, flyctl, firebase, aws, gcloud, gsutil, az, cosign, codecov, coveralls, sentry-cli,
    mkdocs gh-deploy, mike
"""


def _rows(names: list[str], activity: Activity) -> list[Entry]:
    return [Entry(name.strip(), activity) for name in names]


ENTRIES = (
    *_rows(_PLUMBING.split() + _PLUMBING_PHRASES.split(","), Activity.PLUMBING),
    *_rows(_INSTALL.split(","), Activity.INSTALL),
    *_rows(_SHIP.split(","), Activity.SHIP),
)
