"""The baseline of `import`: a bare loop over the standard library's `mailbox`, which flushes nothing to disk.

MAILDIR=DIR mailbox_loop.py import MBOX --yes
"""

import mailbox
import os
import sys
from pathlib import Path

for number, message in enumerate(mailbox.mbox(sys.argv[2])):
    Path(os.environ["MAILDIR"], "INBOX/cur", f"{number}:2,").write_bytes(message.as_bytes())
