"""predict, transform and score through the estimator, and the smallest of fits."""

import harness
import workloads


def measure(contender):
    from sklearn.datasets import load_iris

    KMeans = __import__(contender, fromlist=["KMeans"]).KMeans
    times = {}
    for name, k in workloads.STANDARD:
        X = workloads.load(name)
        model = KMeans(k, init=workloads.start_for(X, k), n_init=1, max_iter=3).fit(X[:: len(X) // (20 * k)])
        calls = [
            (model.predict, X, 4),
            (model.predict, X[:1], 300),
            (model.score, X, 4),
            (model.transform, X[:50_000], 4),
        ]
        times[f"{name} {k}"] = [
            harness.best_time(
                lambda call=call, rows=rows: call(rows), seconds=1 if contender != "centra" else 30, most=most
            )[0]
            for call, rows, most in calls
        ]
    iris, options = load_iris().data, {"refine": False} if contender == "centra" else {}
    return times, harness.best_time(
        lambda: KMeans(3, random_state=0, **options).fit(iris), seconds=30, most=500
    )[0]


def main():
    (ours, our_iris), (theirs, their_iris) = (
        harness.in_process(measure, who) for who in ("centra", "sklearn.cluster")
    )
    rows = [
        [
            name,
            *(
                f"{mine * 1e3:.3g} ms, {other / mine:.1f}×"
                for mine, other in zip(times, theirs[name], strict=True)
            ),
        ]
        for name, times in ours.items()
    ]
    harness.print_table(
        ["", "`predict`, all rows", "`predict`, one row", "`score`, all rows", "`transform`, 50,000 rows"],
        rows,
    )
    print(
        f"A fit of iris with k=3 and `refine=False`: {our_iris * 1e6:.0f} µs, {their_iris / our_iris:.1f}×."
    )


if __name__ == "__main__":
    main()
