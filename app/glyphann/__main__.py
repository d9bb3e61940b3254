"""The `glyphann` command."""

import gc
import os


def main() -> None:
    # The arrays are small: thread pools only cost start-up time and CPU. This must precede NumPy's import.
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    gc.set_threshold(50_000)  # importing makes many objects, and no garbage
    from glyphann.cli.app import run

    try:
        run()
    finally:
        gc.freeze()  # nor is there any to collect on the way out


if __name__ == "__main__":
    main()
