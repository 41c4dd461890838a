"""What a study gives at its end: outcomes, the report, payments, replays and the export."""
