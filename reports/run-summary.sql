-- How the solves of each run ended, and how many steps they took.
SELECT runs.name AS run,
  count(puzzle_id) AS solves,
  count(*) FILTER (WHERE outcome = 'deduced') AS deduced,
  count(*) FILTER (WHERE outcome = 'guessed') AS guessed,
  count(*) FILTER (WHERE outcome = 'timeout') AS timeouts,
  count(*) FILTER (WHERE outcome = 'error') AS errors,
  coalesce(sum(steps), 0) AS steps,
  count(*) FILTER (WHERE recorded) AS recorded
FROM runs
LEFT JOIN solves ON run = runs.name
GROUP BY runs.name
ORDER BY runs.name;
