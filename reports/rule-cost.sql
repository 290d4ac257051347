-- What searching for each rule costs, and how often it succeeds.
-- `tries` and `hits` are exact. Times are estimated from a sample of the searches, by the clock.
-- If they come to more than the run's solves took, they are all scaled down to that.
WITH scaled AS MATERIALIZED (
  SELECT name AS run, rules,
    min(1,
      (SELECT total(micros) FROM solves WHERE run = name AND outcome IN ('deduced', 'guessed'))
      / (SELECT total(micros) FROM rule_costs WHERE run = name)
    ) AS share
  FROM runs
),
costs AS (
  SELECT run, rules, rule, tries, hits, micros * coalesce(share, 1) AS time
  FROM scaled
  JOIN rule_costs USING (run)
  WHERE tries > 0
)
SELECT run, rule, tries, hits,
  round(100.0 * hits / tries, 4) AS percent_hits,
  CAST(time AS INTEGER) AS micros,
  round(1.0 * time / tries, 3) AS micros_per_try,
  round(1.0 * time / hits, 3) AS micros_per_hit
FROM costs
ORDER BY run, instr(',' || rules || ',guess,backtrack,', ',' || rule || ',');
