from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.register_profile("thorough", deadline=None, max_examples=3000, database=None)
settings.load_profile("seeded")
