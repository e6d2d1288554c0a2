"""All that the pages do, for a notebook: tables as DataFrames, and views that draw themselves."""
