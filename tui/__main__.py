"""The `estocade` program. It sets Python up for a quick start before it imports the rest."""

import gc

from tui.startup import defer_imports


def main() -> None:
    gc.set_threshold(200_000)  # imports make no garbage, and looking for some would add an eighth to a launch
    defer_imports()
    from tui.cli import main as command_line

    try:
        command_line.main()
    finally:
        gc.freeze()  # or Python would look for it on its way out


if __name__ == "__main__":
    main()
