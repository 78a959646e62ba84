-- Events of each kind
SELECT kind, count(*) AS events
FROM events GROUP BY kind ORDER BY events DESC

-- Suppressions, and how long after the first
SELECT s.seq, s.op, s.key, (s.time_us - o.time_us) / 1000 AS later_ms
FROM suppressed AS s JOIN events AS o ON o.seq = s.original

-- Operations that needed the most attempts
SELECT min(seq) AS seq, op, peer, max(attempt) AS attempts
FROM events WHERE kind = 'request-sent'
GROUP BY op, peer ORDER BY attempts DESC LIMIT 20

-- Operations stored more than once
SELECT max(seq) AS seq, op, item, channel, count(*) AS copies
FROM messages GROUP BY op, item, broker, channel HAVING copies > 1

-- How long outbox rows waited
SELECT seq, owner, row, status, (marked_us - committed_us) / 1000 AS waited_ms
FROM outbox ORDER BY waited_ms DESC

-- Receipts that need an operator
SELECT seq, receipt, op, outcome FROM receipts WHERE outcome IN ('failed', 'no_workflow')
