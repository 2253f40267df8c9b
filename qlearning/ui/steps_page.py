"""The Steps page: any one update of the current run, with its real numbers."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from qlearning.figures import scene, table
from qlearning.files.documents import Document
from qlearning.learning.settings import ALGORITHMS
from qlearning.problems import Maze, words
from qlearning.ui import address, components, learner_menu, results, session, sharing, toolbar, widgets

if TYPE_CHECKING:
    from qlearning.experiment.result import Result
    from qlearning.experiment.stepping import Replay, Step

LISTED_UPDATES = 8


def show() -> None:
    if address.arrive("steps"):
        linked = st.query_params.get("step", "")
        st.session_state["step"] = int(linked) if linked.isdecimal() and len(linked) < 16 else 1
    workspace = session.current().workspace
    menus = st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="menus")
    status = results.Status(workspace)
    result, number = status.result, max(st.session_state.get("step", 1), 1)
    if result and result.steps and (result.finished or number <= result.steps):
        from qlearning.experiment.stepping import Replay

        replay, number = (workspace.draft.training.derived("replay", lambda: Replay(result)), min(number, result.steps))
        with st.spinner("Replaying the run up to this step…"):
            step = replay.step(number)
        where = f"step {step.within:,}" if step.within else "scouting beforehand"
        status.show(f"Episode {step.episode:,}, {where}")
        widgets.show_error()
        _controls(replay, step)
        _explain(result, step)
    else:
        status.show("This run has no steps: it starts where it ends" if result and result.finished else None)
        widgets.show_error()
    with menus:
        toolbar.problem_switch()
        learner_menu.show(workspace)
        sharing.share_menu(Document(workspace.experiment), "this run, and points at this step", step=str(number))
    address.follow(workspace.draft.token, step=str(number))
    status.finish()


def _controls(replay: "Replay", step: "Step") -> None:
    result = replay.result

    def go(number: int) -> None:
        st.session_state["step"] = min(max(number, 1), result.steps)

    def shift(by: int) -> None:
        go(min(st.session_state.get("step", 1), result.steps) + by)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.button("Back", icon=":material/chevron_left:", on_click=widgets.action(shift, -1), disabled=step.number == 1)
        st.button(
            "Next",
            icon=":material/chevron_right:",
            on_click=widgets.action(shift, 1),
            disabled=step.number == result.steps,
            type="primary",
        )
        st.button(
            "Next change",
            icon=":material/last_page:",
            on_click=widgets.action(lambda: go(replay.next_change(step.number))),
            disabled=step.number == result.steps,
            help="Skip the steps that leave the table as it is.",
        )
        episodes = max(result.episodes, step.episode)
        length = int(result.lengths[step.episode - 1]) if step.episode <= result.episodes else max(step.within, 1)
        widgets.bound(
            st.number_input,
            f"Episode, of {episodes:,}",
            "steps.episode",
            step.episode,
            lambda episode: go(replay.locate(episode)),
            min_value=1,
            max_value=episodes,
            width=170,
        )
        widgets.bound(
            st.number_input,
            f"Step, of {length:,}",
            "steps.within",
            step.within,
            lambda within: go(replay.locate(step.episode, within)),
            min_value=0,
            max_value=length,
            width=170,
        )


def _story(result: "Result", step: "Step") -> str:
    problem, model = result.problem, result.model
    here, there, move = (
        problem.name(model.state_of[step.move]),
        problem.name(step.next_state),
        problem.move_name(step.move),
    )
    manner = {
        "explored": "explored: it tried",
        "exploited": "exploited: it took a best move,",
        "scouted": "scouted: it took the next move in turn,",
    }[step.manner]
    chosen = move if isinstance(problem, Maze) else f"the edge to {move}"
    arrival = f"It slipped sideways and came to {there}" if step.slipped else f"It came to {there}"
    earned = f"a reward of {words.number(step.reward)}"
    earned = f"a cost of {words.number(-step.reward)}, which is {earned}" if model.costs else earned
    ending = {
        "ended": " That is an ending, so nothing lies ahead.",
        "cut off": " The step cap ends the episode here.",
        "": "",
    }
    return f"At {here} the agent {manner} {chosen}. {arrival}, with {earned}.{ending[step.ending]}"


def _explain(result: "Result", step: "Step") -> None:
    from qlearning.experiment import stepping as replay

    problem, model = result.problem, result.model
    state, policy = (int(model.state_of[step.move]), result.judge.policies.greedy(step.after, result.resolved.gamma))
    changed = np.flatnonzero(step.before != step.after)
    left, right = st.columns([9, 11], gap="medium")
    with left:
        stage = scene.stage(problem, [scene.Line([state, step.next_state])], [state], "Where it stood")
        scale = scene.Scale(result.tops[scene.learned(result, result.tops)])
        shown = scene.with_table(
            stage, problem, step.after, policy, scene.learned(result, model.top(step.after)), scale
        )
        components.board("steps", shown | {"agent": int(model.place[step.next_state]), "compact": True})
    with right:
        widgets.note(_story(result, step))
        sampled = replay.sampled_update(result, step)
        others = step.updates[bool(sampled) :]
        lead = (
            replay.formula(result, sampled, step.reward)
            if sampled
            else replay.formula(result, others.pop(0))
            if others
            else None
        )
        waiting = (
            "Monte Carlo waits for the end of the episode."
            if result.resolved.algorithm == "monte-carlo"
            else "The model holds no surprise, so nothing is updated."
        )
        st.html(f'<p class="formula">{escape(lead or waiting)}</p>')
        if result.resolved.algorithm == "double-q":
            st.caption("That updates one of two tables. The table below is their mean.")
        source = replay.rule_source(result.resolved.algorithm)
        st.code(source, height=190 if source.count("\n") > 8 else "content")
        lit = {*changed[:1000].tolist(), *([step.move] if sampled else [])}
        st.html(table.q_table(problem, step.after, policy, lit=lit, near=step.move))
    with left:
        if others := [update for update in others if update.new != update.old]:
            if ALGORITHMS[result.resolved.algorithm].traces:  # these happen at once, so the largest can lead
                others.sort(key=lambda update: -abs(update.new - update.old))
            lines = [replay.formula(result, update) for update in others[:LISTED_UPDATES]]
            more = f"\n… {words.count(len(changed), 'value')} changed in all" * (len(others) > LISTED_UPDATES)
            widgets.note("Also changed:\n" + "\n".join(lines) + more)
