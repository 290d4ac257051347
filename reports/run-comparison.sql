-- How many puzzles each of two runs deduces, of those that both have tried.
-- `only` and `other_only` count those that just one of them deduces, and `timeouts` those on which
-- either ran out of time.
SELECT first.name AS run, second.name AS other_run,
  count(*) AS shared,
  sum(one.outcome = 'deduced') AS deduced,
  sum(other.outcome = 'deduced') AS other_deduced,
  sum(one.outcome = 'deduced' AND other.outcome <> 'deduced') AS "only",
  sum(one.outcome <> 'deduced' AND other.outcome = 'deduced') AS other_only,
  sum('timeout' IN (one.outcome, other.outcome)) AS timeouts
FROM runs AS first
CROSS JOIN runs AS second
CROSS JOIN solves AS one
CROSS JOIN solves AS other
WHERE first.name < second.name AND one.run = first.name AND other.run = second.name
  AND other.puzzle_id = one.puzzle_id
GROUP BY first.name, second.name
ORDER BY first.name, second.name;
