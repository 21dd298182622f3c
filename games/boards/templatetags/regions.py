from django import template

from games.boards.render import html

register = template.Library()


@register.simple_tag(takes_context=True)
def region(context: template.Context, *pieces: object) -> str:
    """The contents of a region, for inside the element with its id: `<b id="pile-0">{% region "pile" 0 %}</b>`."""
    piece = context["regions"]["-".join(map(str, pieces))]
    return piece if isinstance(piece, str) else html(piece)
