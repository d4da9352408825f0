"""Keeps the state's records in order when the clock is set back.

Times say which choice is the latest and which moves are news. One that lies in the future would outrank
everything that the user does until the clock gets there.
"""

import time
from sqlite3 import Connection

_COLUMNS = ("time", "started", "settled", "since", "saved", "accepted", "followed")
"""A REAL column of one of these names holds a moment in the past."""
_LATEST = """SELECT max(time) FROM (
    SELECT max(time) AS time FROM choices UNION ALL SELECT max(time) FROM renames
    UNION ALL SELECT max(time) FROM decisions UNION ALL SELECT max(settled) FROM batches
    UNION ALL SELECT max(started) FROM accounts UNION ALL SELECT max(saved) FROM drafts
    UNION ALL SELECT max(accepted) FROM reviews
    UNION ALL SELECT started FROM runs WHERE id = (SELECT max(id) FROM runs)
)"""


def pull_back_future(state: Connection) -> None:
    """Moves the recorded times that lie ahead into the last second, in their order."""
    if (state.execute(_LATEST).fetchone()[0] or 0) <= time.time():
        return
    state.execute("BEGIN IMMEDIATE")
    start = time.time() - 1
    real = """SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name)
        AS columns WHERE tables.type = 'table' AND columns.type = 'REAL'"""
    columns = [(table, column) for table, column in state.execute(real).fetchall() if column in _COLUMNS]
    later = {
        when
        for table, column in columns
        for (when,) in state.execute(f"SELECT {column} FROM {table} WHERE {column} > ?", (start,))
    }
    corrected = {when: start + rank / len(later) for rank, when in enumerate(sorted(later), 1)}
    state.create_function("corrected", 1, corrected.get)
    for table, column in columns:
        state.execute(f"UPDATE {table} SET {column} = corrected({column}) WHERE {column} > ?", (start,))
    state.commit()
