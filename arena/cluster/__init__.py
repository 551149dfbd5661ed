"""Playing on Dask: `dispatch` runs in the host, and `outpost` on each of its workers."""
