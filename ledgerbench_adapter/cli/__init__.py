"""The command line. Commands import the library inside their bodies, to keep `--help` quick."""

from ledgerbench_adapter.cli.main import main

__all__ = ["main"]
