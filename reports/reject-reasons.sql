-- The faulty lines of each source, counted by reason.
SELECT path AS source, reason, count(*) AS rejects, min(line) AS first_line, source_id
FROM rejects
JOIN sources ON sources.id = source_id
GROUP BY source_id, reason
ORDER BY source_id, count(*) DESC, reason;
