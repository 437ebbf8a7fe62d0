// The learner's work, kept in the browser between visits.
import { byId } from "dom";

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`centra-explain:${key}`));
  } catch {
    return null; // storage is forbidden in sandboxed frames; `remember` tells the learner
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`centra-explain:${key}`, JSON.stringify(value));
  } catch {
    byId("unsaved").hidden = false;
  }
}
