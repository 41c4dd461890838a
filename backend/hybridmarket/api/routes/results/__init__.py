"""What a study comes to: outcomes, the report, the export, replays and pay."""
