CREATE VIEW events AS
SELECT
  e.seq,
  e.time_us,
  (SELECT name FROM nodes WHERE id = e.route & 65535) AS node,
  k.name AS kind,
  (SELECT name || '#' || (e.op - first_op + 1) FROM sends WHERE first_op <= e.op ORDER BY first_op DESC LIMIT 1) AS op,
  nullif(e.route >> 48, 0) AS item,
  nullif(e.attempt, 0) AS attempt,
  (SELECT name FROM nodes WHERE id = e.route >> 16 & 65535) AS peer,
  (SELECT nullif(name, '') FROM channels WHERE id = e.route >> 32 & 65535) AS channel,
  (SELECT text FROM texts WHERE id = e.key) AS key,
  CASE e.gid >> 30 WHEN 1 THEN 'msg_' WHEN 2 THEN 'rcp_' END ||
    substr('0123456789ABCDEFGHJKMNPQRSTVWXYZ', (e.gid >> 25 & 31) + 1, 1) ||
    substr('0123456789ABCDEFGHJKMNPQRSTVWXYZ', (e.gid >> 20 & 31) + 1, 1) ||
    substr('0123456789ABCDEFGHJKMNPQRSTVWXYZ', (e.gid >> 15 & 31) + 1, 1) ||
    substr('0123456789ABCDEFGHJKMNPQRSTVWXYZ', (e.gid >> 10 & 31) + 1, 1) ||
    substr('0123456789ABCDEFGHJKMNPQRSTVWXYZ', (e.gid >> 5 & 31) + 1, 1) ||
    substr('0123456789ABCDEFGHJKMNPQRSTVWXYZ', (e.gid >> 0 & 31) + 1, 1) AS gid,
  nullif(e.cause, 0) AS cause,
  CASE WHEN k.name IN ('suppressed', 'replayed') THEN nullif((e.value + 1) & 4294967295, 0) END AS original,
  (SELECT nullif(name, '') FROM reasons WHERE id = e.what >> 8 & 255) AS reason,
  (SELECT nullif(name, '') FROM marks WHERE id = e.what >> 16 & 255) AS mark,
  CASE WHEN k.name IN ('backoff', 'crashed', 'paused') THEN e.value END AS duration_us,
  CASE WHEN k.name IN ('committed', 'row-read', 'marked', 'already-marked', 'parked') THEN nullif(e.value, 0) END AS row,
  CASE WHEN k.name IN ('request-sent', 'message-sent') AND e.route >> 48 > 0
    THEN (SELECT json FROM payloads WHERE id = e.value) END AS payload
FROM event_log AS e CROSS JOIN kinds AS k ON k.id = e.what & 255;

CREATE VIEW suppressed AS
SELECT s.seq, s.time_us, s.node, s.op, s.item, s.attempt, s.channel, s.key, o.gid AS answered_with, s.original, s.mark
FROM events AS s LEFT JOIN events AS o ON o.seq = s.original
WHERE s.kind = 'suppressed';

CREATE VIEW messages AS
SELECT
  m.seq, m.time_us, m.node AS broker, m.gid, m.op, m.item, m.channel, m.key,
  coalesce(r.repeats, 0) AS repeats_suppressed,
  CASE WHEN m.key IS NOT NULL THEN m.time_us + c.window_us END AS expires_us,
  m.mark
FROM events AS m
CROSS JOIN event_log AS l ON l.seq = m.seq
CROSS JOIN channels AS c ON c.id = l.route >> 32 & 65535
LEFT JOIN (SELECT original, count(*) AS repeats FROM events WHERE kind = 'suppressed' GROUP BY original) AS r
  ON r.original = m.seq
WHERE m.kind = 'stored';

CREATE VIEW outbox AS
SELECT
  c.seq, c.time_us AS committed_us, c.node AS owner, c.row, c.op, c.channel, c.key,
  CASE WHEN f.marked_us IS NOT NULL THEN 'published' WHEN f.parked THEN 'parked' ELSE 'pending' END AS status,
  coalesce(f.reads, 0) AS reads, f.marked_us, c.mark
FROM events AS c
LEFT JOIN (
  SELECT peer, row, sum(kind = 'row-read') AS reads, max(kind = 'parked') AS parked,
    min(CASE kind WHEN 'marked' THEN time_us END) AS marked_us
  FROM events WHERE kind IN ('row-read', 'marked', 'parked') GROUP BY peer, row
) AS f ON f.peer = c.node AND f.row = c.row
WHERE c.kind = 'committed' AND c.row IS NOT NULL;

CREATE VIEW receipts AS
SELECT
  r.seq, r.time_us, r.node AS gateway, r.gid AS receipt, r.op, r.channel AS endpoint, r.key AS event_id,
  CASE e.kind WHEN 'suppressed' THEN 'suppressed' WHEN 'no-workflow' THEN 'no_workflow'
    WHEN 'handed-off' THEN 'handed_off' WHEN 'handoff-failed' THEN 'failed' ELSE 'under_way' END AS outcome,
  (SELECT gid FROM events WHERE seq = e.original) AS repeats,
  (SELECT gid FROM events WHERE seq = r.original) AS replay_of
FROM events AS r
LEFT JOIN (
  SELECT node, gid, min(kind) AS kind, original FROM events
  WHERE kind IN ('suppressed', 'no-workflow', 'handed-off', 'handoff-failed') GROUP BY node, gid
) AS e ON e.gid = r.gid AND e.node = r.node
WHERE r.kind IN ('received', 'replayed');

CREATE VIEW effects AS
SELECT seq, time_us, node AS service, op, item, attempt, key AS identity, gid, reason IS NULL AS changed, mark
FROM events WHERE kind = 'applied';

CREATE VIEW findings AS
SELECT
  CASE f.outcome WHEN 1 THEN 'duplicated' WHEN 2 THEN 'lost' WHEN 3 THEN 'phantom' ELSE 'undelivered' END AS outcome,
  (SELECT name || '#' || (f.op - first_op + 1) FROM sends WHERE first_op <= f.op ORDER BY first_op DESC LIMIT 1) AS op,
  f.item, n.name AS node, nullif(c.name, '') AS channel
FROM finding_log AS f JOIN channels AS c ON c.id = f.place JOIN nodes AS n ON n.id = c.node;
