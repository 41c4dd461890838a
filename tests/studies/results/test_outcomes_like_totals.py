from tests.support.studies import Study, item, ok


def test_a_last_row_is_no_total_if_it_starts_with_an_option_or_an_id(shared_server):
    asked = {"features": {}, "options": ["Partial", "Total", "Average"]}
    study = Study(shared_server, [item(**asked, item_id=name) for name in ("1", "2", "sum")]).open()

    def outcomes(text):
        done = ok(study.upload_outcomes(text, dry_run="true"))
        return [row["outcome"] for row in done["items"]], done["unknown"]

    assert outcomes("outcome,item_id\nPartial,1\nTotal,2\n") == (["Partial", "Total"], 0)
    assert outcomes("outcome,item_id\nPartial,1\nAverage,2\n") == (["Partial", "Average"], 0)
    assert outcomes("item_id,outcome\n1,Partial\nsum,Total\n") == (["Partial", "Total"], 0)
    assert outcomes("item_id,outcome\n1,Partial\n2,Total\nGrand total,2\n") == (["Partial", "Total"], 0)
