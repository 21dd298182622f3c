"""How the apps above take part in an account's end and its export. Both are sent with `player`."""

from django.dispatch import Signal

# Inside the transaction, while the player still has their name: end or remove what is theirs.
account_deleting = Signal()
# Each receiver returns a key and an iterable of rows that are ready for JSON.
data_wanted = Signal()
