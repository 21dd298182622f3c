"""Speed: no turns, and the first player out of cards wins."""

from games.engine.game import Analysis, Game, Presentation, Rules, Visibility
from games.rules.speed import (
    board,
    bot,
    clocks,
    deal,
    ending,
    events,
    guide,
    move_list,
    moves,
    play,
    review,
    state,
    view,
)

SPEED = Game[state.Board, view.View](
    name="speed",
    title="Speed",
    version=1,
    defaults={"doubles": True, "batches": True, "jokers": False, "auto_draw": False, "timed": True},
    real_time=True,
    rules=Rules(
        events=events.EVENTS,
        moves=(moves.Play, moves.Draw),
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
        decide_delayed=play.decide,
        could_know=play.could_know,
    ),
    visibility=Visibility(view=view.view, redact=view.redact, legal=view.legal, api_view=view.api_view),
    presentation=Presentation(
        regions=board.regions, cue=board.cue, ending=ending.ending, move_list=move_list.move_list
    ),
    levels={pace.level: name for name, pace in bot.PACES.items()},
    bot=bot.plan,
    analysis=Analysis(
        version=2, shape=review.Review, review=review.review, api_review=review.api_review, reactions=review.reactions
    ),
    guide=guide.GUIDE,
)
