from django import template

from games.api import owners

register = template.Library()

register.filter("bots", owners.bots_of)
