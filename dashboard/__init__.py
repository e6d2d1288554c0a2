"""The Streamlit app: thin pages over the `qball` package, and the live court."""
