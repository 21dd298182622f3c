"""Every page of the Django admin. Nothing is edited in it: rows are read, and `decisions.decide` changes things."""
