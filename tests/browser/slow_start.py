"""`qball app`, with torch held back until the file GATE exists. It logs each socket option."""

import os
import sys
import time
from asyncio.trsock import TransportSocket
from pathlib import Path

from qball.cli import main


def hold_torch(event, details):
    while event == "import" and details[0] == "torch" and not Path(os.environ["GATE"]).exists():
        time.sleep(0.02)


def reporting(connection, level, option, value, set_option=TransportSocket.setsockopt):
    set_option(connection, level, option, value)
    print(f"option {option} is {bool(connection.getsockopt(level, option))}", flush=True)


if __name__ == "__main__":
    sys.addaudithook(hold_torch)
    TransportSocket.setsockopt = reporting
    main()
