"""The Plan page."""

from contextlib import nullcontext
from functools import partial
from typing import Any
from urllib.parse import urlencode

import numpy as np
import streamlit as st

from qlearning.experiment.plan_setup import METHODS, POLICIES, PlanSetup
from qlearning.files.documents import Document
from qlearning.problems import InputError
from qlearning.ui.pages import PAGES
from qlearning.ui.parts import book, components, results, running, sharing, toolbar, widgets
from qlearning.ui.parts.channel import Edit
from qlearning.ui.visitor import address, session
from qlearning.ui.visitor.session import Workspace
lazy from qlearning.experiment.planner import Planner
lazy from qlearning.figures import bellman, drawings
lazy from qlearning.figures.drawings import Scene
lazy from qlearning.figures.plans import state_at
lazy from qlearning.files.policies import GivenPolicy, policy_text, read_policy
lazy from qlearning.planning.mixed import always, random_policy
lazy from qlearning.ui.visitor.planning import Planning

LONGEST_POLICY_IN_LINK = 4000  # characters
MOST_MOVES = 1_100_000
LISTED_STATES = range(20, 1001)
ABOUT = {
    "value-iteration": "Each sweep gives every {noun} the value of its best action, looking one step ahead. "
    "The arrows are greedy on the values shown.",
    "policy-iteration": "Each round evaluates the policy, with ten sweeps and then exactly, and improves it by "
    "switching to the actions that look best. It ends when nothing switches.",
    "policy-evaluation": "Each sweep gives every {noun} the mean value of the policy's actions, looking one step "
    "ahead. The last frame is the limit, solved exactly.",
}


def show() -> None:
    begins = address.arrive("plan")
    workspace = session.current().workspace
    if begins and "method" in st.query_params:
        linked = {name: st.query_params[name] for name in PlanSetup.model_fields if name in st.query_params}
        widgets.action(lambda: book.keep_plan(workspace, PlanSetup(**linked)))()
    setup = book.plan_of(workspace)
    extra, what = _link(setup)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="menus"):
        toolbar.problem_switch()
        book.menu()
        sharing.download_menu()
        sharing.share_menu(Document(workspace.experiment), what, **extra)
    _choices(workspace, setup)
    with st.container():
        address.follow(workspace.draft.token, **extra)
    head = st.container(horizontal=True, vertical_alignment="center", key="status")
    left, right = st.columns([6, 5], gap="medium")
    above, beside = right.container(), right.container()
    typing = setup.takes_own_policy
    if typing:
        with above:
            _policy_field(workspace, setup)
    try:
        planning = _planning(workspace, setup)
    except InputError as error:
        with head:
            widgets.verdict("Nothing to plan yet")
        with above:
            widgets.note(str(error), "error")
        return
    with head:
        running.drive(planning, "Planning…")
        if not planning.planner:
            widgets.verdict("Not planned yet: this takes more than a moment")
            running.offer(planning)
            return
        plan, scene, curve = planning.shown(setup.greedy_arrows and setup.method == "policy-evaluation")
        widgets.verdict(plan.headline, "good" if plan.good else "plain")
        running.offer(planning)
    with left:
        story = str(hash((workspace.draft.token, setup.method, setup.in_place, setup.policy)))
        scene = scene | {"story": story, "tools": ["plan"], "turns": typing}
        components.board("plan", scene, edits=partial(_turn, workspace, scene))
    with beside:
        _equation(planning.planner, scene)
        results.findings(workspace, plan)
        with st.container(key="curves"):
            st.plotly_chart(curve, config=results.CHART, alt="The largest change in each sweep")
        st.caption(ABOUT[setup.method].format(noun=workspace.problem.noun))


def _link(setup: PlanSetup) -> tuple[dict[str, str], str]:
    """What the address holds besides the problem, and how to say so."""
    extra = {name: str(value) for name, value in ({"method": setup.method} | setup.changed()).items()}
    too_long = len(urlencode(extra)) > LONGEST_POLICY_IN_LINK
    if too_long or setup.policy != "own":
        extra.pop("policy_text", None)
    return extra, "this problem and how it is planned" + ", but not the policy, which is too long" * too_long


def _change(workspace: Workspace, **changes: Any) -> None:
    book.keep_plan(workspace, book.plan_of(workspace).but(**changes))


def _choices(workspace: Workspace, setup: PlanSetup) -> None:
    change = partial(_change, workspace)

    def pick(label: str, name: str, titles: dict[str, str]) -> None:
        style: dict[str, Any] = {"options": list(titles), "format_func": titles.get, "required": True}
        widgets.bound(
            st.segmented_control, label, name, getattr(setup, name), lambda new: change(**{name: new}), **style
        )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        pick("Method", "method", METHODS)
        if setup.method != "value-iteration":
            pick("Starting policy" if setup.method == "policy-iteration" else "Policy", "policy", POLICIES)
        hint = f"{workspace.problem.discount:g}"
        widgets.field(workspace.problem, "gamma", workspace.change, "plan", width=140, placeholder=hint)
        widgets.field(setup, "in_place", change, "plan")
        if setup.method == "policy-evaluation":
            widgets.field(setup, "greedy_arrows", change, "plan")


def _policy_field(workspace: Workspace, setup: PlanSetup) -> None:
    noun = workspace.problem.noun
    widgets.bound(
        st.text_area,
        f"Click a {noun} to change its action, or paste a policy",
        "policy_text",
        setup.policy_text,
        lambda text: _change(workspace, policy_text=text),
        placeholder=f"Arrows, letters or numbers, one for each {noun}. Or lines of “{noun}: action”.",
        height=100,
    )


def _planning(workspace: Workspace, setup: PlanSetup) -> Planning:
    if workspace.problem.size > MOST_MOVES:
        raise InputError(f"The dashboard plans up to {MOST_MOVES:,} moves. Python and the command line plan more.")
    source = None if setup.method == "value-iteration" else setup.policy
    learned = _learned(workspace) if source == "learned" else None
    made_from = learned.tobytes() if learned is not None else setup.policy_text * (source == "own")
    key = (workspace.problem, setup.method, setup.in_place, source, made_from)
    if (known := st.session_state.get("planning")) is None or known.key != key:
        st.session_state["planning"] = None
        given = _given(workspace, setup.policy_text * (source == "own"), learned) if source else None
        known = st.session_state["planning"] = Planning(key, workspace.problem, setup.method, setup.in_place, given)
    return known


def _learned(workspace: Workspace) -> Any:
    training = workspace.draft.training
    training.quickly(nullcontext)
    if not (result := training.result()):
        raise InputError(f"Nothing has been learned yet. Train on the {PAGES[workspace.kind].title} page first.")
    return result.policy


def _given(workspace: Workspace, text: str, learned: Any = None) -> GivenPolicy:
    model = workspace.problem.model
    if learned is not None:
        return GivenPolicy(always(model, learned))
    return read_policy(workspace.problem, text) if text.strip() else GivenPolicy(random_policy(model))


def _turn(workspace: Workspace, scene: Scene, edit: Edit) -> None:
    """Give the clicked state its next action. After the last comes acting at random."""
    problem = workspace.problem
    state = state_at(problem, scene, edit["place"])
    if state is None or problem.model.terminal[state] or not book.plan_of(workspace).takes_own_policy:
        return
    chosen = _given(workspace, book.plan_of(workspace).policy_text).chances > 0
    own = chosen[problem.model.first_move[state] : problem.model.first_move[state + 1]]
    following = 0 if own.sum() > 1 else int(own.argmax()) + 1
    own[:] = (np.arange(len(own)) == following) | (following == len(own))
    st.session_state["plan-state"] = problem.key(state)
    _change(workspace, policy_text=policy_text(problem, chosen))


@st.fragment
def _equation(planner: Planner, scene: Scene) -> None:
    problem = planner.problem
    state = problem.state_named(st.session_state.get("plan-state")) if "plan-state" in st.session_state else None
    state = planner.model.start if state is None else state
    choose = partial(st.session_state.__setitem__, "plan-state")

    def point(message: dict[str, Any]) -> None:
        if (found := state_at(problem, scene, message["place"])) is not None:
            choose(problem.key(found))

    drawing, listed = drawings.of(problem), planner.model.states - planner.model.ending_copies
    if listed in LISTED_STATES and problem.noun != "cell":  # the picture may not show them all
        labels = {problem.key(each): problem.label(each) for each in range(listed)}
        style = {"options": list(labels), "format_func": labels.get, "label_visibility": "collapsed"}
        widgets.bound(st.selectbox, problem.noun.title(), "state", problem.key(state), choose, **style)
    equations = [bellman.equation(planner, moment, state) for moment in planner.moments]
    place = next(iter(drawing.places(scene, [state])), None)
    components.mount(
        "equation", "plan-equation", {"equations": equations, "place": place, "turns": scene["turns"]}, point=point
    )
