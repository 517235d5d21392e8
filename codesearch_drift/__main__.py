"""The entry point."""

import sys


def main() -> None:
    """Run the command line."""
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & {*arguments}:
        # click is slow to import, and its exit 2 on bad usage would block the agent's call.
        from codesearch_drift.agents import hook

        hook.run("".join(arguments[1:2]))
    try:
        from codesearch_drift.cli.main import run
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(run(arguments))


if __name__ == "__main__":
    main()
