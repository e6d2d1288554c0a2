"""Run the benchmarks, each in a process of its own: `python -m benchmarks [NAME...]`."""

import subprocess
import sys

NAMES = (
    "importing",
    "court",
    "react",
    "ghosts",
    "explaining",
    "slides",
    "leaders",
    "season",
    "interfaces",
    "finding",
    "scout",
    "ratings",
    "box_scores",
    "labels",
    "events",
    "demo",
    "sense",
    "advice",
    "models",
    "movement",
    "movement_sense",
    "simulation",
    "draw",
    "coverages",
    "film",
    "video",
)


def main() -> None:
    failed = []
    for name in sys.argv[1:] or NAMES:
        print(f"\n=== {name} ===", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
