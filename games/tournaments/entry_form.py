from django import forms


class NicknameForm(forms.Form):
    """`Player.objects.check_name` judges the name, once the tournament is locked."""

    nickname = forms.CharField(required=False, max_length=100)
