"""The entry point."""

import gc
import sys


def main() -> None:
    """Run the command line."""
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & {*arguments}:
        # click is slow to import, and its exit 2 on bad usage would block the agent's call.
        from codesearch_drift.agents import hook

        hook.run("".join(arguments[1:2]))
    # Searches make many small objects and few cycles.
    gc.set_threshold(200_000)
    try:
        from codesearch_drift.cli.main import run
    except KeyboardInterrupt:
        sys.exit(130)
    code = run(arguments)
    # Collecting garbage on the way out would take a tenth of a small audit.
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
