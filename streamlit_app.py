"""What a bare `streamlit run` starts. Streamlit looks for the call to `st.App` in this very file."""

import streamlit as st

from dashboard import server
from dashboard.main import main

app = st.App(main, **server.OPTIONS)
