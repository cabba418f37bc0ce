"""`python -m openaclnn` tells what the library runs on."""

import sys

from . import AclError, __version__, info


def main() -> int:
    try:
        found = info()
    except AclError as error:
        print(f"openaclnn {__version__}: {error}", file=sys.stderr)
        return 1
    print(f"openaclnn {__version__} (library {found.version})")
    print(f"back end:        {found.backend}{' (strict)' if found.strict else ''}")
    print(f"why:             {found.reason}")
    print(f"instruction set: {found.instruction_set}")
    print(f"threads:         {found.threads}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
