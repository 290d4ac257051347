-- Percentiles of the time of a solve in each run, in microseconds.
-- A percentile is the least time within which that share of the solves ended (the nearest rank).
-- Of an even number of solves, the median is the mean of the middle two.
-- `median_low` and `median_high` bound its 95% interval, which takes six solves.
WITH grouped AS (
  SELECT run, micros, count(*) AS solves
  FROM solves
  GROUP BY run, micros
),
counted AS (
  SELECT *, sum(solves) OVER (PARTITION BY run ORDER BY micros) AS so_far, sum(solves) OVER (PARTITION BY run) AS n
  FROM grouped
),
ranked AS (
  SELECT *, 100.0 * so_far / n AS percent, CAST((n + 1) / 2.0 - 0.98 * sqrt(n) AS INTEGER) AS k FROM counted
)
SELECT run,
  sum(solves) AS solves,
  min(micros) AS fastest,
  min(micros) FILTER (WHERE percent >= 25) AS p25,
  -- Whole, unless it ends in a half.
  (min(micros) FILTER (WHERE percent >= 50) + min(micros) FILTER (WHERE percent > 50))
    / iif((min(micros) FILTER (WHERE percent >= 50) + min(micros) FILTER (WHERE percent > 50)) % 2, 2.0, 2)
    AS median,
  min(micros) FILTER (WHERE percent >= 75) AS p75,
  min(micros) FILTER (WHERE percent >= 90) AS p90,
  min(micros) FILTER (WHERE percent >= 99) AS p99,
  max(micros) AS slowest,
  -- Versions of SQLite agree on a half only when they round to a whole number.
  round(10 * total(micros * solves) / sum(solves)) / 10 AS mean,
  min(micros) FILTER (WHERE so_far >= k AND k > 0) AS median_low,
  min(micros) FILTER (WHERE so_far > n - k) AS median_high
FROM ranked
GROUP BY run
ORDER BY run;
