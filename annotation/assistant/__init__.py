"""A language model as a judge: how it is asked, and what its labels are worth. No SQL and no Streamlit."""
