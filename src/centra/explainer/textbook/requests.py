"""What the page asks of Python: JSON text in, JSON text out."""

import json
from typing import Any

from .exercises import checkpoints
from .scene import (
    MAX_CLUSTERS,
    MAX_FEATURES,
    MAX_POINTS,
    Scene,
    check_cluster_count,
    is_traceable,
    parse_points,
)
from .starts import choose_start
from .tracing.stepper import record


def answer(request_text: str) -> str:
    request = json.loads(request_text)
    if "code" in request:
        ok, message = checkpoints.run(request["checkpoint"], request["code"], request["check"])
        return json.dumps({"ok": ok, "message": message})
    try:
        return record(_edited_scene(request)).to_json()
    except ValueError as error:
        return json.dumps({"error": str(error)})


def _edited_scene(request: dict[str, Any]) -> Scene:
    points, names = parse_points(request["points"].splitlines())
    k = check_cluster_count(request["k"], len(points))
    if not is_traceable(len(points), len(points[0]), k):
        raise ValueError(
            f"the page traces up to {MAX_POINTS} points with {MAX_FEATURES} coordinates "
            f"and k = {MAX_CLUSTERS}; for more, run centra explain on a file"
        )
    init = request["method"]
    if init == "given":
        init, _ = parse_points(request["centers"].splitlines(), "centre")
    start = choose_start(points, k, init, request["seed"])
    earlier = request["earlier_start"]
    comparable = earlier != start.centers and [*map(len, earlier)] == [*map(len, start.centers)]
    return Scene(
        points,
        names,
        start,
        title="Your edit",
        teaches="The same listing, run on your points and start by Python in this browser.",
        axes=request["axes"] if len(request["axes"]) == len(points[0]) else (),
        other_starts={"Your previous start": earlier} if comparable else {},
    )
