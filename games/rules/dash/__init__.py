"""Dead Man's Dash: a drag race with hidden cards, published at funnergames.ca."""

from games.engine.game import Analysis, Game, Presentation, Rules, Visibility
from games.rules.dash import board, bot, clocks, deal, ending, events, guide, moves, play, review, state, view

DASH = Game[state.Board, view.View](
    name="dash",
    title="Dead Man's Dash",
    version=1,
    defaults={"jokers": False, "timed": True},
    real_time=False,
    rules=Rules(
        events=events.EVENTS,
        moves=(moves.SetStrip, moves.Arrange, moves.TakeEdge),
        deal=deal.deal,
        begin=state.begin,
        evolve=state.evolve,
        phase=state.phase,
        decide=play.decide,
        move_behind=play.move_behind,
        order_behind=deal.order_behind,
        alarms=clocks.alarms,
        step=clocks.step,
        auto_move=clocks.auto_move,
        awaited=clocks.awaited,
        restart_clocks=state.restart_clocks,
    ),
    visibility=Visibility(view=view.view, redact=view.redact, legal=view.legal, api_view=view.api_view),
    presentation=Presentation(regions=board.regions, cue=board.cue, ending=ending.ending),
    levels={1: "easy", 2: "medium", 3: "level 3", 4: "level 4", 5: "hard"},
    bot=bot.plan,
    analysis=Analysis(version=3, shape=review.Review, review=review.review, api_review=review.api_review),
    guide=guide.GUIDE,
    by_correspondence=True,
)
