"""Both are sent inside the transaction, with `match`, so a receiver's changes stand or fall with it."""

from django.dispatch import Signal

# The second seat is taken. A receiver may still make the match casual: nobody has been asked if they are ready.
match_seated = Signal()
# Sent exactly once for each match played here, and never for an import.
match_ended = Signal()
