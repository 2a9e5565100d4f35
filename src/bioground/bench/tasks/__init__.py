"""One module for each task; `bench.task.TASKS` lists them."""
