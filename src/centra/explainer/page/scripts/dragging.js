// Dragging points and centres in the picture, and clicking to add a point.

const DRAG_PIXELS = 4; // a shorter move is a click

/** Calls `onEdit({points})` or `onEdit({centers})` with the new list when the pointer is released. */
export function setUpDragging(picture, onEdit) {
  const { element } = picture;
  const is = (name) => element.classList.contains(name) && !element.classList.contains("asking");
  const handleOf = (event) => (is("editable") ? event.target.closest("[data-point], [data-center]") : null);
  const under = ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return picture.scale.snap([clientX - left, clientY - top]);
  };
  let drag = null;

  // A finger on a mark drags it; anywhere else it scrolls the page.
  element.addEventListener("touchstart", (event) => handleOf(event) && event.preventDefault(), {
    passive: false,
  });
  element.onpointerdown = (event) => {
    if (event.button !== 0 || !is("editable")) return;
    drag = { ...handleOf(event)?.dataset, from: event, state: picture.state, points: picture.points };
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = (event) => {
    if (!drag) return;
    drag.moved ||=
      Math.hypot(event.clientX - drag.from.clientX, event.clientY - drag.from.clientY) > DRAG_PIXELS;
    if (!drag.moved) return;
    if (drag.point) picture.points = drag.points.with(drag.point, under(event));
    const centers = drag.center ? drag.state.centers.with(drag.center, under(event)) : drag.state.centers;
    picture.show({ ...drag.state, centers });
  };
  element.onpointerup = (event) => {
    if (!drag) return;
    const { moved, point, center } = drag;
    drag = null;
    if (moved && point) onEdit({ points: picture.points });
    else if (moved && center) onEdit({ centers: picture.state.centers });
    else if (!moved && !point && !center && is("adding")) {
      onEdit({ points: [...picture.points, under(event)] });
    }
  };
  element.onpointercancel = () => {
    if (!drag) return;
    picture.points = drag.points;
    picture.show(drag.state);
    drag = null;
  };
}
