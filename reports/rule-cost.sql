-- What searching for each rule costs, and how often it succeeds.
-- `tries` and `hits` are exact. Times are estimated from a sample of the searches.
SELECT run, rule, tries, hits,
  round(100.0 * hits / tries, 4) AS percent_hits,
  micros,
  round(1.0 * micros / tries, 3) AS micros_per_try,
  round(1.0 * micros / hits, 3) AS micros_per_hit
FROM runs
JOIN rule_costs ON run = runs.name
WHERE tries > 0
ORDER BY run, instr(',' || runs.rules || ',guess,backtrack,', ',' || rule || ',');
