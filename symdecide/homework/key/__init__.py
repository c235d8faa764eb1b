"""The answer key: what each question expects, and the names that its answers may use."""
