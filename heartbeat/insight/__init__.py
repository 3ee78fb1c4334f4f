"""Looking at a home: status, why, simulate and report."""
