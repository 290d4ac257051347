-- How the solves of each run ended, and how many steps they took.
WITH ended AS (
  SELECT run, count(*) AS solves,
    sum(outcome = 'deduced') AS deduced,
    sum(outcome = 'guessed') AS guessed,
    sum(outcome = 'timeout') AS timeouts,
    sum(steps) AS steps,
    sum(recorded) AS recorded
  FROM solves
  GROUP BY run
)
SELECT name AS run,
  coalesce(solves, 0) AS solves,
  coalesce(deduced, 0) AS deduced,
  coalesce(guessed, 0) AS guessed,
  coalesce(timeouts, 0) AS timeouts,
  coalesce(solves - deduced - guessed - timeouts, 0) AS errors,
  coalesce(steps, 0) AS steps,
  coalesce(recorded, 0) AS recorded
FROM runs
LEFT JOIN ended ON run = name
ORDER BY name;
