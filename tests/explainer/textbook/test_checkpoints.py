import pytest

from centra.explainer.textbook.exercises.checkpoints import CHECKPOINTS, run

OTHER_RIGHT_ANSWERS = {
    "assign": """
from math import dist
def assign(points, centers):
    return tuple(min(range(len(centers)), key=lambda j: dist(p, centers[j])) for p in points)
""",
    "update": """
def update(points, labels, old_centers):
    groups = [[p for p, c in zip(points, labels) if c == j] for j in range(len(old_centers))]
    return [tuple(sum(a) / len(g) for a in zip(*g)) or old for g, old in zip(groups, old_centers)]
""",
    "kmeans": """
def kmeans(points, initial, max_iter=20):
    if max_iter <= 0:
        raise ValueError
    centers, labels = initial, assign(points, initial)
    history = [inertia(points, labels, centers)]
    for _ in range(max_iter):
        old, centers = centers, update(points, labels, centers)
        labels = assign(points, centers)
        history.append(inertia(points, labels, centers))
        if centers == old:
            break
    return centers, labels, history
""",
}


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_right_answers_pass_and_the_starter_does_not(name):
    assert run(name, CHECKPOINTS[name].answer, check=True)[0]
    assert run(name, OTHER_RIGHT_ANSWERS[name], check=True)[0]
    assert not run(name, CHECKPOINTS[name].starter, check=True)[0]


@pytest.mark.parametrize(
    ("name", "right", "wrong", "feedback"),
    [
        ("assign", "< least", "<= least", "Wrong tie"),
        ("assign", "None, inf", "0, 1e9", "Wrong on far points"),
        (
            "assign",
            "squared_distance(point, center)",
            "sum(abs(a - b) for a, b in zip(point, center))",
            "Wrong distance",
        ),
        ("assign", "return labels", "points.reverse(); return labels", "Changed inputs"),
        ("assign", "return labels", "print(labels)", "is a return missing?"),
        ("assign", "def assign", "def asign", "no function named assign"),
        ("assign", "labels = []", "labels = [", "SyntaxError on line"),
        ("assign", "return best", "return bets", "NameError on line 17"),
        ("update", "if group:", "if [sum(p[0] for p in group) / len(group)]:", "Division by zero"),
        ("update", "if group:", "if True:", "Wrong on an empty cluster"),
        ("update", "list(old_centers)", "old_centers", "Changed inputs"),
        ("update", "fmean(axis)", "sum(axis) // len(axis)", "Wrong mean"),
        ("kmeans", "labels, history\n", "labels, [8, 4, 4]\n", "Made-up history"),
        (
            "kmeans",
            "history = [inertia(points, labels, centers)]",
            "history = []",
            "lacks its starting value",
        ),
        ("kmeans", "break", "pass", "The history runs on"),
        ("kmeans", "max_iter < 1", "False", "Bad max_iter accepted: max_iter=0"),
        ("kmeans", "max_iter < 1", "max_iter == 0", "Bad max_iter accepted: max_iter=-1"),
        ("kmeans", "range(max_iter)", "range(20)", "Wrong number of rounds"),
        ("kmeans", "centers = update", "centers[:] = update", "Changed inputs"),
        ("kmeans", "centers, labels, history\n", "centers, previous, history\n", "Wrong labels"),
        ("kmeans", "centers, labels, history\n", "centers, labels\n", "return three things"),
    ],
)
def test_feedback_names_the_mistake(name, right, wrong, feedback):
    passed, message = run(name, CHECKPOINTS[name].answer.replace(right, wrong), check=True)
    assert not passed
    assert feedback in message


def test_any_python_runs_without_being_graded(capsys):
    assert run("assign", "print(squared_distance([0, 0], [3, 4]))", check=False)[0]
    assert capsys.readouterr().out == "25\n"
