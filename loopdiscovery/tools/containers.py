"""The command that a container runs on the repository's own files."""

from collections.abc import Sequence

from loopdiscovery.tools.options import read_options

PROGRAMS = ("docker", "docker-compose", "podman")

_BEFORE_THE_VERB = "-f --file -p --project-name --profile --env-file --project-directory"
_MOUNTS = ("-v", "--volume", "--mount")
_VALUED = (
    f"{' '.join(_MOUNTS)} -e --env --env-file -w --workdir -u --user --name --network --net -p --publish --platform "
    "--entrypoint --label -l --add-host --cap-add --security-opt --shm-size --tmpfs --pull -m --memory --cpus"
)


def command_inside(words: Sequence[str]) -> tuple[str, ...]:
    """Empty when the image chooses the program, or when nothing suggests that it sees this checkout."""
    is_compose = words[0] == "docker-compose" or words[1:2] == ("compose",)
    verb, *args = read_options(words[1 + (words[1:2] == ("compose",)) :], _BEFORE_THE_VERB).operands or ("",)
    options = read_options(args, _VALUED)
    if verb not in ("run", "exec") or options.has("--entrypoint") or not (is_compose or options.has(*_MOUNTS)):
        return ()
    return options.operands[1:]
