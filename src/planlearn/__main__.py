import sys


def main() -> None:
    try:
        from planlearn.cli import main as commands
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
    commands.main()


if __name__ == "__main__":
    main()
