"""Reports of saved results, assembled from `tables` and `figures` and written by `renderers`."""
