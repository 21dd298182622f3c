from datetime import datetime

from django import template

from games.lobby.lists import Row

register = template.Library()


@register.filter
def due_for(row: Row, player_id: int) -> datetime | None:
    """When this player's clock runs out, if a correspondence match is waiting for them."""
    return next((seat.due_at for seat in row.seats if seat.player_id == player_id), None)
