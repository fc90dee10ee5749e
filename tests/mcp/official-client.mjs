// @ts-check
// Usage: node official-client.mjs GOLDBAR_CLI
// Drives the server with the protocol's official client, which checks each message against its schemas.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';

/** @type {string} */
const program = process.argv[2];
/** @type {string} */
const folder = mkdtempSync(join(tmpdir(), 'goldbar-mcp-'));
/** @type {Record<string, string>} */
const env = Object.fromEntries(['CACHE', 'CONFIG', 'DATA'].map((kind) => [`XDG_${kind}_HOME`, join(folder, '.home')]));
const trace = 'demo.etl';
const table = 'CPU Usage (Sampled)';
const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n';

/** For each tool, its arguments and a part of its answer.
 * @type {Record<string, [Record<string, unknown>, string]>} */
const calls = {
  info: [{}, 'SIMULATED-PC'],
  check: [{}, '"verdict"'],
  report: [{}, 'explorer.exe waited 1.068 s'],
  tables: [{ table }, 'By Process and Stack'],
  pivot: [{ table, keys: ['Process'], data: ['sum(Count)'], filter: 'CPU < 4', top: 3 }, 'Gallery.exe'],
  functions: [{ skip_idle: true }, 'scanengine.dll'],
  source: [{ function: 'Scanner.exe!Reputation::QueryWebService' }, '"files"'],
  why: [{ thread: 4388, range: ['2s', '3.068s'] }, '203.0.113.80:443'],
  diff: [{ comparison: trace, table, baseline_range: ['0s', '2s'], comparison_range: ['2s', '4s'] }, 'Scanner.exe'],
  sql: [{ query: 'SELECT 6 * 7' }, '[[42]]'],
  render: [{ table }, 'iVBORw0KGgo'],
};

/** @param {Client} client @returns {Promise<void>} */
async function callEachTool(client) {
  const { tools } = await client.listTools();

  assert.deepEqual(tools.map((tool) => tool.name), Object.keys(calls));
  for (const tool of tools) {
    const [rest, part] = calls[tool.name];
    const given = { trace, ...rest };
    const result = await client.callTool({ name: tool.name, arguments: given });
    const shown = JSON.stringify(result.structuredContent ?? result.content);

    assert.ok(new AjvJsonSchemaValidator().getValidator(tool.inputSchema)(given).valid, tool.name);
    assert.ok(!result.isError && shown.includes(part), `${tool.name}: ${shown}`);
  }
  const counted = await client.callTool({ name: 'sql', arguments: { trace: '.', each: true, query: 'SELECT count(*) FROM traces' } });

  assert.deepEqual(counted.structuredContent?.rows, [[1]]);
  assert.ok((await client.callTool({ name: 'info', arguments: { trace: '..' } })).isError);
  await assert.rejects(client.callTool({ name: 'export', arguments: {} }), { code: -32602 });
}

/** @param {Client} client @returns {Promise<void>} */
async function cancelAfterProgress(client) {
  const stop = new AbortController();
  const options = { signal: stop.signal, onprogress: ({ progress = 0 }) => progress > 0 && stop.abort() };

  await assert.rejects(client.callTool({ name: 'sql', arguments: { trace, query: endless } }, options));
  assert.ok(stop.signal.aborted);
  assert.ok(!(await client.callTool({ name: 'info', arguments: { trace } })).isError);
}

execFileSync(program, ['demo', join(folder, trace)], { env });
after(() => rmSync(folder, { recursive: true }));

for (const [mode, version] of /** @type {const} */ ([['legacy', '2025-11-25'], ['auto', '2026-07-28']])) {
  test(`version ${version}`, async () => {
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
    /** @type {Error[]} */
    const errors = [];

    client.onerror = (error) => errors.push(error);
    await client.connect(new StdioClientTransport({ command: program, args: ['mcp', folder], env }));
    try {
      assert.equal(client.getNegotiatedProtocolVersion(), version);
      await callEachTool(client);
      await cancelAfterProgress(client);
      assert.deepEqual(errors, []);
    } finally {
      await client.close();
    }
  });
}
