/** What Deno has no call for about processes on Windows. The structures are those of 64-bit Windows. */

const kernel32 = Deno.dlopen("kernel32.dll", {
  CloseHandle: { parameters: ["u64"], result: "i32" },
  GetCommandLineW: { parameters: [], result: "pointer" },
  GetCurrentProcess: { parameters: [], result: "u64" },
  GetNamedPipeServerProcessId: { parameters: ["u64", "buffer"], result: "i32" },
  GetStdHandle: { parameters: ["i32"], result: "u64" },
  InitializeProcThreadAttributeList: { parameters: ["buffer", "u32", "u32", "buffer"], result: "i32" },
  IsProcessInJob: { parameters: ["u64", "pointer", "buffer"], result: "i32" },
  K32GetProcessMemoryInfo: { parameters: ["u64", "buffer", "u32"], result: "i32" },
  OpenProcess: { parameters: ["u32", "i32", "u32"], result: "u64" },
  UpdateProcThreadAttribute: {
    parameters: ["buffer", "u32", "usize", "buffer", "usize", "pointer", "pointer"],
    result: "i32",
  },
}).symbols;

const loadAdvapi32 = () =>
  Deno.dlopen("advapi32.dll", {
    OpenProcessToken: { parameters: ["u64", "u32", "buffer"], result: "i32" },
    CreateProcessAsUserW: {
      parameters: [
        "u64",
        "pointer",
        "pointer",
        "pointer",
        "pointer",
        "i32",
        "u32",
        "pointer",
        "pointer",
        "buffer",
        "buffer",
      ],
      result: "i32",
    },
  }).symbols;

const STD_INPUT_HANDLE = -10;
const [PROCESS_CREATE_PROCESS, PROCESS_QUERY_LIMITED_INFORMATION] = [0x80, 0x1000];
const [CREATE_NEW_PROCESS_GROUP, EXTENDED_STARTUPINFO_PRESENT, CREATE_NO_WINDOW] = [0x200, 0x8_0000, 0x800_0000];
const ATTRIBUTE_PARENT_PROCESS = 0x2_0000n;
const TOKEN_ASSIGN_DUPLICATE_AND_QUERY = 0xb;

/** Windows keeps only the addresses of these, so they must not be collected. */
const [attributes, parentHandle] = [new BigUint64Array(32), new BigUint64Array(1)];

/** Gives undefined if the process has gone, or this one lacks those rights to it. */
function withProcess<T>(pid: number, rights: number, use: (handle: bigint) => T): T | undefined {
  const handle = kernel32.OpenProcess(rights, 0, pid);
  if (!handle) return undefined;
  try {
    return use(handle);
  } finally {
    kernel32.CloseHandle(handle);
  }
}

export function workingSetBytes(pid: number): number | undefined {
  return withProcess(pid, PROCESS_QUERY_LIMITED_INFORMATION, (process) => {
    // PROCESS_MEMORY_COUNTERS
    const counters = new BigUint64Array(9);
    return kernel32.K32GetProcessMemoryInfo(process, counters, counters.byteLength) ? Number(counters[2]) : undefined;
  });
}

/** The process that made the pipe on standard input, whatever launchers lie between. It waits for any read to end. */
export function inputOwner(): number | undefined {
  const pid = new Uint32Array(1);
  return kernel32.GetNamedPipeServerProcessId(kernel32.GetStdHandle(STD_INPUT_HANDLE), pid) ? pid[0] : undefined;
}

function isInJob(): boolean {
  const answer = new Uint32Array(1);
  kernel32.IsProcessInJob(kernel32.GetCurrentProcess(), null, answer);
  return answer[0] !== 0;
}

/** Gives the new process's id. It has this one's command line, environment, folder and rights, whoever is its parent. */
function startCopy(parent: bigint = 0n): number | undefined {
  parentHandle[0] = parent;
  kernel32.InitializeProcThreadAttributeList(attributes, 1, 0, BigUint64Array.of(BigInt(attributes.byteLength)));
  if (parent) kernel32.UpdateProcThreadAttribute(attributes, 0, ATTRIBUTE_PARENT_PROCESS, parentHandle, 8n, null, null);
  // STARTUPINFOEXW begins with its own size, and ends with the attributes.
  const startup = new BigUint64Array(14);
  startup[0] = BigInt(startup.byteLength);
  startup[13] = Deno.UnsafePointer.value(Deno.UnsafePointer.of(attributes));

  const { OpenProcessToken, CreateProcessAsUserW } = loadAdvapi32();
  const [token, made] = [new BigUint64Array(1), new BigUint64Array(3)];
  const flags = CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP | EXTENDED_STARTUPINFO_PRESENT;
  const isMade = OpenProcessToken(kernel32.GetCurrentProcess(), TOKEN_ASSIGN_DUPLICATE_AND_QUERY, token) &&
    CreateProcessAsUserW(token[0], null, kernel32.GetCommandLineW(), null, null, 0, flags, null, null, startup, made);
  // PROCESS_INFORMATION has two handles, and then the id.
  for (const handle of [token[0], made[0], made[1]]) kernel32.CloseHandle(handle);
  return isMade ? Number(made[2] & 0xffff_ffffn) : undefined;
}

/**
 * Starts this process again, in two ways that `detached` does not manage. Gives the new one's id, if there is one.
 *
 * - It gets a console without a window. With no console, each program that it starts would open a window.
 * - Codex and Python's MCP SDK put a server in a job, and kill all in it when they have done. A process is in its
 *   parent's jobs, so the new one becomes the client's own child, if Windows allows that.
 */
export function relaunchInBackground(client?: number): number | undefined {
  return (client && isInJob() && withProcess(client, PROCESS_CREATE_PROCESS, startCopy)) || startCopy();
}
