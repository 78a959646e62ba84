// Sends the same seeded publishes to a real NATS server and to the nats-jetstream preset, and compares every answer.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

// Rounds lie far from the edges of the window, since a real clock is not exact. The third is past the window for
// keys of the first, and inside it for keys that began in the second. The server is killed before the last.
const windowMs = 8000;
const roundsMs = [0, 5500, 9500, 11000];

function seededPublishes() {
  let state = 1;
  const below = (bound) => (state = (state * 48271) % 2147483647) % bound;
  return roundsMs.map((_, round) =>
    Array.from({ length: 60 }, () => ({
      channel: 'abc'[below(3)],
      key: below(10) === 0 ? '' : `key-${below(12 * (round + 1))}`,
      body: below(3),
    })),
  );
}

/** A private server on loopback, and one connection to it. */
async function startServer(folder) {
  const server = spawn('nats-server', ['-js', '-a', '127.0.0.1', '-p', '-1', '-sd', folder], {
    env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` },
  });
  let port;
  for await (const [line] of on(createInterface({ input: server.stderr }), 'line')) {
    port ??= line.match(/client connections on 127\.0\.0\.1:(\d+)/)?.[1];
    if (line.includes('Server is ready')) break;
  }
  const socket = connect({ host: '127.0.0.1', port, noDelay: true }).on('error', () => {});
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  socket.write('CONNECT {"verbose":false,"headers":true}\r\nSUB reply 1\r\n');
  return {
    async request(subject, body, key = '') {
      const head = `NATS/1.0\r\nNats-Msg-Id: ${key}\r\n\r\n`;
      socket.write(`HPUB ${subject} reply ${head.length} ${head.length + body.length}\r\n${head}${body}\r\n`);
      for (;;) {
        const { value, done } = await lines.next();
        assert.ok(!done, 'the server hung up');
        if (value === 'PING') socket.write('PONG\r\n');
        if (value.startsWith('{')) return JSON.parse(value);
      }
    },
    async kill() {
      socket.destroy();
      if (server.kill('SIGKILL')) await once(server, 'exit');
    },
  };
}

async function answersOfServer(folder, rounds) {
  let server = await startServer(folder);
  try {
    const stream = { name: 'S', subjects: ['S.*'], storage: 'file', duplicate_window: windowMs * 1e6 };
    assert.equal((await server.request('$JS.API.STREAM.CREATE.S', JSON.stringify(stream))).error, undefined);
    const defaults = await server.request('$JS.API.STREAM.CREATE.D', '{"name":"D","subjects":["D.*"]}');
    assert.equal(defaults.config.duplicate_window, 120e9);
    const start = performance.now();
    const answers = [];
    for (const [round, publishes] of rounds.entries()) {
      await sleep(start + roundsMs[round] - performance.now());
      for (const { channel, key, body } of publishes) {
        const { seq, duplicate = false } = await server.request(`S.${channel}`, `${body}`, key);
        answers.push({ seq, duplicate });
      }
      if (round !== 2) continue;
      await sleep(500);
      await server.kill();
      server = await startServer(folder);
    }
    return answers;
  } finally {
    await server.kill();
  }
}

function answersOfSimulator(folder, rounds) {
  const sends = rounds.flatMap((publishes, round) =>
    publishes.map(
      ({ channel, key, body }, index) =>
        `[send.s${round}-${index}]\nfrom = "shop"\nat = "${roundsMs[round] + index}ms"\n` +
        `channel = "${channel}"\nkey = "${key}"\npayload.body = ${body}\n`,
    ),
  );
  const file = join(folder, 'nats.toml');
  writeFileSync(
    file,
    `[client.shop]\nto = "bus"\n[broker.bus]\npreset = "nats-jetstream"\nwindow = "${windowMs}ms"\n${sends.join('')}` +
      '[[fault]]\nat = "10s"\ndo = "crash"\nnode = "bus"\nfor = "500ms"\n',
  );
  const log = execFileSync(process.env.IDEMLAB, ['export', file, '--format', 'jsonl'], { encoding: 'utf8' });
  const events = log.trim().split('\n').map((line) => JSON.parse(line));
  const gids = events.filter((event) => event.kind === 'stored').map((event) => event.gid);
  return events
    .filter((event) => event.kind === 'stored' || event.kind === 'suppressed')
    .map((event) => ({ seq: gids.indexOf(event.gid) + 1, duplicate: event.kind === 'suppressed' }));
}

test('the preset answers as a real server does', { timeout: 60_000 }, async (context) => {
  const folder = mkdtempSync(join(tmpdir(), 'idemlab-'));
  context.after(() => rmSync(folder, { recursive: true }));
  const rounds = seededPublishes();
  const real = await answersOfServer(folder, rounds);
  assert.deepEqual(answersOfSimulator(folder, rounds), real);
  assert.ok(real.filter((answer) => answer.duplicate).length > 60);
});
