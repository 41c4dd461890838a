"""Looking after the stored ledgers: auditing them, backing them up and restoring them."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from hybridmarket.bots.progress import progress_bar
from hybridmarket.cli.server_options import DataDir, load_settings, opened
from hybridmarket.errors import Refusal

BackupFile = Annotated[Path, typer.Argument(dir_okay=False, help="The backup: one file, for either database.")]


def verify(data_dir: DataDir = None) -> None:
    """Audit every ledger: no gaps, money conserved, balances right, and a replay and forecasts that match."""
    from hybridmarket.live.forecasts.audit import forecast_faults
    from hybridmarket.live.ledger import audit, records
    from hybridmarket.live.ledger.writing import backlog

    faults = []
    with opened(data_dir) as database, database.read() as connection, progress_bar("Verifying") as progress:
        busy = {task.study_id for task in backlog.tasks(connection)}
        studies = {
            key: records.market_states(connection, key) for key in records.study_ids(connection) if key not in busy
        }
        markets = [state for states in studies.values() for state in states]
        for done, state in enumerate(markets, start=1):
            faults += [f"Market {state.id}: {fault}" for fault in audit.market_faults(connection, state)]
            progress(done / len(markets))
        for study_id in studies:
            found = [*audit.trader_faults(connection, study_id), *forecast_faults(connection, study_id)]
            faults += [f"Study {study_id}: {fault}" for fault in found]
    print(*faults, sep="\n", end="\n" if faults else "")
    if faults:
        raise Refusal("mismatch", f"The audit failed. Mismatches: {len(faults):,}.")
    print(f"All ledgers agree. Markets: {len(markets):,}. Trades: {sum(state.trades for state in markets):,}.")
    if unopened := sum(state.opened_version is None for state in markets):
        print(f"Not replayed, since they never opened: {unopened:,} of those markets.")
    if due := sum(state.forecast_due for state in markets):
        print(f"No forecast to check until a server has run: {due:,} of those markets.")
    if busy:
        print(f"Studies left out until a server has finished the large work that they have begun: {len(busy):,}.")
    print("Not checked: recorded payments, datasets, models and lab runs, which no ledger holds.")


def backup(file: BackupFile, data_dir: DataDir = None) -> None:
    """Copy everything to one file. The server can keep running."""
    from hybridmarket.store import backups

    with opened(data_dir) as database, progress_bar("Backing up") as progress:
        backups.back_up(database, file, progress)
    print(file)


def restore(file: BackupFile, data_dir: DataDir = None) -> None:
    """Replace the data with a backup, after saving what is there. The server can keep running."""
    from hybridmarket.store import backups
    from hybridmarket.studies import restoring

    with opened(data_dir, existing=False) as database, backups.readable(file) as source:
        if database.exists():
            kept = load_settings(data_dir=data_dir).data_dir / f"before-restore-{datetime.now(UTC):%Y%m%dT%H%M%S%f}.db"
            with progress_bar("Saving what is there") as progress:
                backups.back_up(database, kept, progress)
            print(f"What was there is saved in {kept}.", file=sys.stderr)
        with progress_bar("Restoring") as progress:
            restored = restoring.restore(database, source, progress)
    if not restored.related:
        print("Admins, API tokens and links are the backup's: revoke again what you revoked since.", file=sys.stderr)
    if count := restored.revived_studies:
        print(f"Studies that only the backup has, so without later erasures and payments: {count:,}.", file=sys.stderr)
    if count := restored.dropped_payees:
        print(f"People who joined after the backup and are gone, though they were paid: {count:,}.", file=sys.stderr)
    print(f"Restored {file}.")
