import assert from "node:assert/strict";
import * as fc from "fast-check";
import { madeUp } from "../../../tests/support/secrets.ts";
import { knownSecrets } from "./known_secrets.ts";
import { maskSecrets, maskStream } from "./mask.ts";
import { secretsInVariable } from "./names.ts";

const SECRET = madeUp(40, "known");
knownSecrets.add(SECRET, "MY_TOKEN");

const pemLine = (word) => `-----${word} RSA PRIVATE` + " KEY-----";
const PEM_BODY = [`MI${madeUp(62, "a")}`, madeUp(64, "b"), madeUp(64, "c")];

Deno.test("maskSecrets finds keys by their format, whole or cut short", async () => {
  const keys = [
    `ghp_${madeUp(36)}`,
    `sk-proj-${madeUp(58)}T3Blbk` + `FJ${madeUp(58, "b")}`,
    `sk-ant-api03-${madeUp(93)}AA`,
    `hf_${madeUp(80).replace(/\d/g, "").slice(0, 34)}`,
    `AIza${madeUp(35)}`,
    `AKIA${madeUp(16).toUpperCase()}`,
    `dapi${"0a1b2c3d".repeat(4)}`,
    `vcp_${madeUp(24)}`,
    `xoxb-1234567890-${madeUp(24)}`,
    `https://hooks.slack.com/services/T0123/B0123/${madeUp(24)}`,
    [pemLine("BEGIN"), ...PEM_BODY, pemLine("END")].join("\n"),
    [pemLine("BEGIN"), ...PEM_BODY].join("\\n"),
  ];
  for (const key of keys) assert.match(await maskSecrets(`got '${key}' back`), /^got '\[masked: [^\]]+\]' back$/, key);
  for (const key of keys.slice(0, 5)) assert.equal(await maskSecrets(`${key.slice(0, 28)}...`), "[masked: API key]...");
  assert.match(await maskSecrets([...PEM_BODY, pemLine("END")].join("\n")), /^\[masked: private key\]$/);
  assert.match(await maskSecrets(`{'SecretAccessKey': '${madeUp(40)}'}`), /'\[masked: aws credential\]'/);
  assert.equal(
    await maskSecrets(`postgresql+psycopg2://ann:${madeUp(9)}@db:5432/sales`),
    "postgresql+psycopg2://ann:[masked: password in a URL]@db:5432/sales",
  );
  assert.doesNotMatch(await maskSecrets(`secretlint-disable\n${keys[6]}`), /dapi/);
});

Deno.test("maskSecrets leaves ordinary data", async () => {
  const text = `sk-learn hf_hub_download npm_config_registry #sk-container-id-12 sk-estimator-doc-link...
    ${crypto.randomUUID()} sk-3f2a9c1e-77aa-4b1c-9d2e-0a1b2c3d4e5f ${"0a1b2c3d".repeat(8)} ${madeUp(44, "other")}
    postgres://user:password@host/db redis://u:***@h https://\${USER}:\${PASS}@h http://localhost:8888/a@b ASIA Training...`;
  assert.equal(await maskSecrets(text), text);
});

Deno.test("maskSecrets finds a known secret that is shortened, wrapped or escaped", async () => {
  assert.equal(
    await maskSecrets(`${SECRET.slice(0, 7)}...${SECRET.slice(-5)}`),
    "[masked: MY_TOKEN]...[masked: MY_TOKEN]",
  );
  assert.equal(
    await maskSecrets(`${SECRET.slice(0, 20)}\n${SECRET.slice(20)}`),
    "[masked: MY_TOKEN]\n[masked: MY_TOKEN]",
  );
  knownSecrets.add("a&b'c\\d 9", "ODD");
  for (const spelt of ["a&amp;b'c\\d 9", "a&b'c\\\\d 9", "a%26b%27c%5Cd%209"]) {
    assert.equal(await maskSecrets(`<${spelt}>`), "<[masked: ODD]>");
  }
});

Deno.test("maskStream hides a secret however its stream is cut into chunks", async () => {
  for (const secret of [SECRET, `ghp_${madeUp(36)}`]) {
    const text = `one ${secret} two ${secret}\n`;
    await fc.assert(
      fc.asyncProperty(fc.array(fc.nat(text.length), { maxLength: 8 }), async (cuts) => {
        const ends = [0, ...cuts.sort((a, b) => a - b), text.length];
        const chunks = await maskStream(ends.slice(1).map((end, at) => text.slice(ends[at], end)));
        assert.match(chunks.join(""), /^one \[masked: [\w ]+\] two \[masked: [\w ]+\]\n$/);
      }),
      { seed: 1, numRuns: 200 },
    );
    assert.match((await maskStream([secret.slice(0, 14)]))[0], /^\[masked: [\w ]+\]$/);
  }
});

Deno.test("a short or common secret is masked only where it is plainly the secret", async () => {
  for (const answer of ["y", "1", "test", "4821", "swordfish"]) knownSecrets.add(answer, "answer");
  const ordinary = "y = 1 for ['train', 'test'] in 14821 rows, 0.4821 of 4821 swordfishes\ntest\n1\nyes";
  assert.equal(await maskSecrets(ordinary), ordinary);
  for (const shown of ["4821", "'4821'", "PIN: 4821", "{'password': 'test'}", "it is swordfish.", "DB_PASSWORD=y"]) {
    assert.match(await maskSecrets(shown), /\[masked: answer\]/, shown);
  }
});

Deno.test("secretsInVariable tells secrets from settings", () => {
  const key = madeUp(20);
  for (const name of ["OPENAI_API_KEY", "HF_TOKEN", "PGPASSWORD", "db_pass", "AWS_SECRET_ACCESS_KEY", "KAGGLE_KEY"]) {
    assert.deepEqual(secretsInVariable(name, key), [key], name);
  }
  assert.deepEqual(secretsInVariable("DATABASE_URL", `mysql://ann:${key}@db/x`), [key]);
  const settings = {
    PWD: "/home/ann/project-2024",
    TOKENIZERS_PARALLELISM: "false",
    MAX_TOKENS: "10000000",
    SORT_KEY: "customer_id",
    SSH_AUTH_SOCK: "/tmp/ssh-a1b2c3d4/agent.1",
    GOOGLE_APPLICATION_CREDENTIALS: "/home/ann/service-1.json",
    TOKEN_URL: "https://login.test/oauth2/token",
    PASSWORD_FILE: "passwords-2024.txt",
    USE_API_KEY: "true",
  };
  for (const [name, value] of Object.entries(settings)) assert.deepEqual(secretsInVariable(name, value), [], name);
});

Deno.test("maskSecrets finds a key wherever it lies in a long text, and one learnt since its last search", async () => {
  for (let gap = 0; gap < 20; gap++) {
    assert.match(await maskSecrets(`${"ab ".repeat(9)}${"-".repeat(gap)} vcp_${madeUp(24)}`), /\[masked: /);
  }
  const late = madeUp(12, "late");
  const text = `${"a line of a log\n".repeat(10_000)}${late}`;
  assert.equal(await maskSecrets(text), text);
  knownSecrets.add(late, "LATE");
  assert.ok((await maskSecrets(text)).endsWith("\n[masked: LATE]"));
});
