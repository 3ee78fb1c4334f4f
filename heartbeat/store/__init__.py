"""What a home keeps: the ledger, the logs and the memory pages."""
