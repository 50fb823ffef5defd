"""Having a model label the pool: the prompt, the plan that a lead confirms, the job, and the report on it."""
