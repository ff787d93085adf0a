from hypothesis import HealthCheck, settings

# Property tests are seeded, and nothing fails because the machine is busy.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
