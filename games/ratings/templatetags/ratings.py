from django import template

from games.ratings.views import both_ratings

register = template.Library()

register.inclusion_tag("ratings/_match_ratings.html")(both_ratings)
