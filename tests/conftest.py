from hypothesis import HealthCheck, settings

# Compiling a kernel takes seconds, once; a fixed seed makes each failure repeatable.
settings.register_profile(
    "centra",
    deadline=None,
    derandomize=True,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("centra")
