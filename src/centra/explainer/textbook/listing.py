# ruff: noqa: B905
# mypy: ignore-errors
"""The k-means that learners read. It is shown from its first import on, so it stays plain and narrow."""

from math import inf
from statistics import fmean


def kmeans(points, initial, max_iter=20):
    if max_iter < 1:
        raise ValueError("max_iter must be at least 1")
    centers, previous = initial, None
    labels = assign(points, centers)
    history = [inertia(points, labels, centers)]
    for _ in range(max_iter):
        centers = update(points, labels, centers)
        history.append(inertia(points, labels, centers))
        if labels == previous:
            break
        previous = labels
        labels = assign(points, centers)
    return centers, labels, history


def assign(points, centers):
    labels = []
    for point in points:
        labels.append(nearest(point, centers))
    return labels


def nearest(point, centers):
    best, least = None, inf
    for j, center in enumerate(centers):
        distance = squared_distance(point, center)
        if distance < least:  # a tie keeps the first
            best, least = j, distance
    return best


def update(points, labels, old_centers):
    centers = list(old_centers)
    for j in range(len(centers)):
        group = [p for p, c in zip(points, labels) if c == j]
        if group:  # an empty cluster keeps its centre
            centers[j] = [fmean(axis) for axis in zip(*group)]
    return centers


def inertia(points, labels, centers):
    own = [centers[j] for j in labels]
    return sum(map(squared_distance, points, own))


def squared_distance(p, q):
    return sum((a - b) ** 2 for a, b in zip(p, q))
