"""The Dask executor. `dispatch` runs in the host, and `remote_worker` on each of Dask's workers."""
