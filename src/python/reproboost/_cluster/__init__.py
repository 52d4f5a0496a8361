"""What Dask and Spark share: the work of one worker, and what its client makes of the reports."""
