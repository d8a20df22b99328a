import gc
import sys

GC_THRESHOLD = 50_000
"""At Python's own, it looks for garbage again and again among what is being imported."""


def main() -> None:
    gc.set_threshold(GC_THRESHOLD)
    try:
        from planlearn.cli import main as commands
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
    commands.main()


if __name__ == "__main__":
    main()
