"""20 rounds with centra and scikit-learn both held to AVX2."""

import harness
import rounds
import workloads


def main():
    rows, ratios = [], []
    for name, k in workloads.STANDARD:
        ours, theirs = (
            harness.in_process(rounds.measure, who, name, k, env=harness.AVX2_ENV)[0]
            for who in ("centra", "scikit-learn")
        )
        ratios.append(theirs / ours)
        rows.append([f"{name} {k}", f"{ours:.3f}", f"{theirs:.3f}", f"{ratios[-1]:.1f}×"])
    rows.append(["geometric mean", "", "", f"**{harness.geometric_mean(ratios):.1f}×**"])
    harness.print_table(["seconds", "centra", "scikit-learn", "ratio"], rows)


if __name__ == "__main__":
    main()
