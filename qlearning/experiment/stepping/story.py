"""What happened in a step, in words."""

from qlearning.experiment.stepping.step import Step, Taken, table_name
from qlearning.experiment.stepping.working import Working
from qlearning.problems import words

MOVES = {"graph": "the edge to {}", "mdp": "the action {}"}


def title(step: Step) -> str:
    if step.taken is None:
        return "Before the first step"
    if step.taken.within:
        return f"Episode {step.episode:,}, step {step.taken.within:,}"
    return f"Scouting before episode {step.episode:,}, step {step.scouted:,}"


def story(step: Step) -> str:
    if (taken := step.taken) is None:
        return f"Nothing has been learned yet. Every entry of the table starts at {words.number(step.era.initial)}."
    sentences = ["The world has just changed, and the agent has not been told."] * step.new_world
    sentences += [_choice(step, taken), _arrival(step, taken), _outlook(step, taken)]
    return " ".join(filter(None, sentences))


def _choice(step: Step, taken: Taken) -> str:
    state = int(step.state_of[taken.move])
    here, move, moves = step.state_name(state), step.move_name(taken.move), step.moves(state)
    move = MOVES.get(step.problem.kind, "{}").format(move)
    if taken.manner in ("given", "driven"):
        return f"At {here} {'you' if taken.manner == 'driven' else 'the agent'} took {move}."
    if taken.manner == "scouted":
        return f"A scout, who tries every move in turn, was put at {here} and took {move}."
    who, row = "the agent" if taken.within else "the scout", step.before[:, moves].mean(axis=0)
    best = int((row == row.max()).sum()) * bool(row[taken.move - moves.start] == row.max())
    early = step.algorithm.chooses_first and taken.within > 1
    if len(moves) == 1:
        return f"At {here} {who} took {move}, its only move."
    if step.era.settings.exploration == "softmax":
        how = f"drew {move} by softmax"
    elif taken.manner == "explored":
        least = step.era.settings.exploration == "least-tried"
        how = f"explored: it took {move}, {'its least-tried move' if least else 'at random'}"
    elif not best:
        return f"At {here} {who} took {move}, which was a best move when it was chosen, before the last update."
    else:
        how = f"took {move}, " + ("its best move" if best == 1 else f"one of {best:,} equally good moves")
    return f"At {here} {who} {how}{', as chosen before the last update' * early}."


def _arrival(step: Step, taken: Taken) -> str:
    model, chance = step.problem.model, taken.chance
    luck = f" ({words.percent(chance)} likely)" if chance and chance < 1 - 1e-9 else ""
    paid = f"a reward of {words.number(taken.reward)}"
    paid = f"a cost of {words.number(-taken.reward)}, which is {paid}" if model.costs else paid
    if charge := step.era.settings.step_charge:
        paid += f", less the learner's own charge of {words.number(charge)}"
    stayed = model.place[taken.next_state] == model.place[model.state_of[taken.move]]
    where = "stayed there" if stayed else f"came to {step.state_name(taken.next_state)}"
    return f"{'You' if taken.manner == 'driven' else 'It'} {where}{luck}, with {paid}."


def _outlook(step: Step, taken: Taken) -> str:
    model = step.problem.model
    if model.terminal[taken.next_state]:
        penalized = bool(model.penalty) and not model.goal[taken.next_state]
        return "That is an ending" + ", and the number holds a penalty for missing the goal" * penalized + "."
    sentences = []
    if taken.last and (taken.within or step.algorithm.whole_episodes):
        reason = "The episode stops here" if taken.manner in ("given", "driven") else "The step cap stops it here"
        sentences.append(f"{reason}, but this is no ending, so what lies ahead still counts.")
    if taken.next_move is not None:
        move = step.move_name(taken.next_move)
        if taken.guessed:
            sentences.append(f"No next move was given, so the learner chose a′ = {move}.")
        else:
            sentences.append(f"The next move is chosen before the update: a′ = {move}.")
    return " ".join(sentences)


def waiting(step: Step) -> str:
    """Why a step made no update."""
    if step.algorithm.whole_episodes:
        return "Monte Carlo waits for the end of the episode, and then learns from each return."
    if step.algorithm.n_step:
        return f"An update waits for n = {step.era.settings.n:,} rewards. This is number {len(step.recent[0]) + 1:,}."
    return "No move is waiting in its queue, so nothing is updated."


def aside(working: Working) -> str:
    """What is special about one update."""
    step, update, learner = working.step, working.update, working.step.algorithm
    sentences = []
    if learner.two_tables:
        this, other = table_name(working.table), table_name(1 - working.table)
        sentences.append(f"This time {this} learns, and {other} values the next move. The agent acts by their mean.")
    elif learner.traces:
        sentences += _on_traces(working)
    elif learner.whole_episodes:
        sentences.append(f"{working.entry} learns from the return that followed its first visit.")
    elif learner.n_step:
        ago = len(step.recent[0]) - working.index
        sentences.append(f"{working.entry}, taken {words.count(ago, 'step')} ago, learns now." if ago else "")
    elif learner.averages:
        sentences.append(f"From its model of the world, it updates {working.entry}, which was first in its queue.")
    elif working.is_recalled:
        sentences.append(
            f"Planning: by its model, {step.move_name(update.action)} at {step.state_name(working.state)} "
            f"leads to {step.state_name(working.ahead[0])}."
        )
    if update.alpha != step.era.settings.alpha:
        sentences.append(f"α has fallen from {words.number(step.era.settings.alpha)}.")
    return " ".join(filter(None, sentences))


def _on_traces(working: Working) -> list[str]:
    step, taken = working.step, working.taken
    sentences = [f"The earlier entry Q(x, b) is {working.entry}."] * bool(working.index)
    row = step.before[0, step.moves(taken.next_state)]
    if taken.last:
        fate = "Then all traces are cleared."
    elif not step.algorithm.on_policy and step.before[0, taken.next_move] < row.max():
        fate = "Then all traces are cut, because a′ is not a best move."
    else:
        fate = f"Then each trace fades by γλ = {words.number(step.gamma * step.era.settings.trace_decay, 4)}."
    return [*sentences, "Every entry with a trace shares in δ.", fate]
