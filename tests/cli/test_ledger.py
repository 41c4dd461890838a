import pytest
from sqlalchemy import update
from websockets.exceptions import ConnectionClosed

from hybridmarket.store.tables import ledger
from tests.support.crowd import Customers, run_command, verify
from tests.support.models import add_model
from tests.support.sockets import Trader, all_trades, launch


def test_backup_and_restore_on_a_running_server(any_server, any_settings, tmp_path):
    admin, file = any_server.admin, tmp_path / "a backup?.db"
    study = launch(admin, add_model(any_server.database), markets=2)
    admin.post(f"/markets/{study.markets.pop()}/resolve", json={"outcome": "no"}).raise_for_status()
    [market_id] = study.markets
    with Customers(any_server.url, study) as crowd:
        assert run_command(any_settings, "backup", file).returncode == 0
        crowd.carry_on()
    before = all_trades(admin, market_id)

    with Trader(any_server.url, study, study.people[0]) as ada:
        restored = run_command(any_settings, "restore", file)
        assert restored.returncode == 0, restored.stderr
        with pytest.raises(ConnectionClosed):
            ada.expect("nothing")
    after = all_trades(admin, market_id)
    assert 0 < len(after) < len(before) and after == before[: len(after)]
    assert len(list(any_settings.data_dir.glob("before-restore-*"))) == 1

    with Trader(any_server.url, study, study.people[0]) as ada:
        assert ada.ask()["seq"] == after[-1]["seq"] + 1
    admin.post(f"/markets/{market_id}/resolve", json={"outcome": "yes"}).raise_for_status()
    verify(any_settings)


def test_verify_fails_on_a_mismatch_and_on_a_wrong_folder(server, settings, tmp_path):
    study = launch(server.admin)
    with server.database.write() as connection:
        connection.execute(update(ledger.markets).values(price=0.9))
    verdict = run_command(settings, "verify")
    assert (verdict.returncode, verdict.stdout) == (
        1,
        f"Market {study.markets[0]}: Its summary differs from its ledger.\n",
    )

    verdict = run_command(settings, "verify", "--data-dir", tmp_path / "elsewhere")
    assert verdict.returncode == 1 and "There is no database" in verdict.stderr
    assert not (tmp_path / "elsewhere").exists()
